import { YamlError } from '../yaml/error';
import { Json, toJson } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import type { Field } from './field';

/** The clusters of a fleet mostly share their config files, and parsing them is most of what a check costs. */
const parsed = new Map<string, Json | YamlError>();
const MAX_REMEMBERED = 64;

/** The YAML or JSON that a field holds as text, such as a file in a ConfigMap. */
export function parseEmbedded(file: Field): Field | YamlError {
  const text = file.text ?? '';
  const content = parsed.get(text) ?? parse(text);
  // Putting it back last makes the first key the one that was used least recently.
  parsed.delete(text);
  parsed.set(text, content);
  if (parsed.size > MAX_REMEMBERED) parsed.delete(parsed.keys().next().value ?? '');
  return content instanceof YamlError ? content : file.holding(content);
}

function parse(text: string): Json | YamlError {
  try {
    const [document] = parseYaml(text, { allowDuplicateKeys: true });
    return document ? toJson(document) : {};
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
}
