import { formatSelector } from '../../../manifest/selector';
import { daemonSetsIn } from '../../links/pods';
import type { Rule } from '../../rule';

const RESERVED = /^([^/]*\.)?(kubernetes|k8s)\.io\//;
const KUBELET_MAY_SET =
  /^(([^/]*\.)?(kubelet|node)\.kubernetes\.io\/|kubernetes\.io\/(hostname|os|arch)$|beta\.kubernetes\.io\/(os|arch|instance-type)$|(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region)$)/;
/** These say what can run on a node, not which nodes are meant. */
const PLATFORM = /^(beta\.)?kubernetes\.io\/(os|arch)$/;

export const nodeLabelSelfAssigned: Rule = {
  id: 'node-label-self-assigned',
  topic: 'Pods',
  summary: 'A privileged DaemonSet is placed by a label that any kubelet can give itself',
  why: "A node that is taken over can label itself, draw the pod, and so gain the DaemonSet's token.",
  severities: { info: 'always' },
  fix: 'Select nodes by a label under `node-restriction.kubernetes.io/`, which no kubelet can set.',
  *check(index) {
    for (const workload of daemonSetsIn(index)) {
      if (!workload.containers.some(({ field }) => field.get('securityContext', 'privileged').isTrue)) continue;
      const open = workload.nodeSelectors
        .map((selector) =>
          selector.filter(({ key, operator }) => ['In', 'Exists'].includes(operator) && !PLATFORM.test(key)),
        )
        .find(
          (wanted) => wanted.length > 0 && wanted.every(({ key }) => !RESERVED.test(key) || KUBELET_MAY_SET.test(key)),
        );
      if (!open) continue;
      const nodeSelector = workload.spec.get('nodeSelector');
      yield {
        severity: 'info',
        at: nodeSelector.exists ? nodeSelector : workload.spec.get('affinity', 'nodeAffinity'),
        message: `${workload} is privileged and runs wherever ${formatSelector(open)}, which any kubelet can set on its own Node.`,
      };
    }
  },
};
