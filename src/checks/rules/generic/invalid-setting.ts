import { EXTERNAL_ANNOTATION, externalEntries, parseExternal } from '../../external';
import type { Rule } from '../../rule';
import { kubeMinorOf } from '../../target';

export const invalidSetting: Rule = {
  id: 'invalid-setting',
  topic: 'Input',
  summary: 'A declaration of external objects, or the Kubernetes version, cannot be read',
  why: 'The check would otherwise run without it, and say nothing.',
  severities: { error: 'always' },
  fix: 'Write external objects as `Kind/name` or `Kind/namespace/name`, with commas between, and the version as in `v1.34.3`.',
  *check(index, { kubeVersion }) {
    if (kubeVersion !== undefined && kubeMinorOf(kubeVersion) === undefined) {
      yield { severity: 'error', message: `"${kubeVersion}" is not a version of Kubernetes.` };
    }
    for (const resource of index.resources) {
      for (const entry of externalEntries(resource).filter((each) => !parseExternal(each))) {
        yield {
          severity: 'error',
          at: resource.annotation(EXTERNAL_ANNOTATION),
          message: `"${entry.trim()}" does not name an object.`,
        };
      }
    }
  },
};
