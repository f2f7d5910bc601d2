import type { Rule } from '../../rule';

export const noObjects: Rule = {
  id: 'no-objects',
  topic: 'Input',
  summary: 'There is nothing to check',
  why: 'A render that failed gives no objects, and no rule objects to those. It must not count as a pass.',
  severities: { error: 'always' },
  fix: 'Look for an error in the step that renders the manifests.',
  *check(index) {
    if (!index.resources.some((resource) => resource.kind && resource.get('apiVersion').text)) {
      yield { severity: 'error', message: 'The input holds no Kubernetes objects.' };
    }
  },
};
