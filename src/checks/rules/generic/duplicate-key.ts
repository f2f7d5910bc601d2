import { DuplicateKey, duplicateKeysOf } from '../../../manifest/duplicate-keys';
import { Resource } from '../../../manifest/resource';
import { formatPath } from '../../../util/path';
import type { Rule } from '../../rule';

export const duplicateKey: Rule = {
  id: 'duplicate-key',
  topic: 'Input',
  summary: 'A map in a file has the same key twice',
  why: 'The later value replaces the earlier one. Where a `---` is missing, that loses a whole object, which is then neither checked nor applied.',
  severities: {
    error: 'when two objects run into one',
    warning: 'when a value is lost',
    info: 'when both values are the same',
  },
  fix: 'Keep one of the two keys.',
  *check(index) {
    for (const resource of index.resources) {
      const keys = duplicateKeysOf(resource);
      const topLevel = (name: string): DuplicateKey | undefined =>
        keys.find(({ path }) => path.length === 1 && path[0] === name);
      const [kind, metadata] = [topLevel('kind'), topLevel('metadata')];
      const isMerged = kind && [kind, metadata, topLevel('items')].some((key) => key?.lost !== undefined);
      if (isMerged) {
        const lost = new Resource({
          kind: kind.lost ?? resource.kind,
          metadata: metadata?.lost ?? resource.get('metadata').value,
        });
        yield {
          severity: 'error',
          at: resource.get('kind'),
          message: `One document has "kind" on line ${kind.earlierLine} and again on line ${kind.laterLine}, so ${topLevel('items') ? 'the first List' : lost} is lost.`,
          remedy: 'Put a line with `---` between the two objects.',
        };
      }
      for (const { path, earlierLine, laterLine, lost } of keys.filter((key) => !isMerged || key.path.length > 1)) {
        yield {
          severity: lost === undefined ? 'info' : 'warning',
          at: resource.root.get(...path),
          message: `${resource} has ${formatPath(path)} on line ${earlierLine} and again on line ${laterLine}${lost === undefined ? ', with the same value' : ', which replaces it'}.`,
        };
      }
    }
  },
};
