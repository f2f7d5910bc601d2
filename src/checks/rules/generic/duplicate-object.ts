import type { Rule } from '../../rule';

export const duplicateObject: Rule = {
  id: 'duplicate-object',
  topic: 'Input',
  summary: 'Two objects have one kind, namespace and name',
  why: 'Applying them keeps only the later, which is also the one that the rules read.',
  severities: { warning: 'always' },
  fix: 'Rename or remove one. Check the manifests of each cluster in a run of their own.',
  *check(index) {
    for (const [earlier, later] of index.replaced) {
      const [at, related] = [later.get('metadata', 'name'), earlier.get('metadata', 'name')];
      yield {
        severity: 'warning',
        at,
        related,
        message: `${later} is defined twice, and only the later one was checked.`,
      };
    }
  },
};
