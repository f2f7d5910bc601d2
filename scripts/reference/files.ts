import { Api } from './api';
import { propsReference } from './props';
import { rulesReference } from './rules';
import { valuesReference } from './values';
import { valuesSchema } from './values-schema';

/** Each generated file, by its path from the project's root. */
export function referenceFiles(api = new Api()): Record<string, string> {
  return {
    'docs/reference/library.md': propsReference(api),
    'docs/reference/values.md': valuesReference(api),
    'docs/reference/rules.md': rulesReference(),
    'values.schema.json': valuesSchema(api),
  };
}
