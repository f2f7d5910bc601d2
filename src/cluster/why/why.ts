import type { Finding } from '../../checks/finding';
import { WORKLOAD_RULES } from '../../checks/rules/hami/workloads';
import { checkManifests } from '../../checks/run';
import { isSameObject } from '../../manifest/resource';
import type { Cluster } from '../cluster';
import { sharesOf } from './bookings';
import { warningsOf } from './events';
import { DEFAULT_HAMI_VERSION, Evidence, gatherEvidence, WhyOptions } from './evidence';
import { explainOnNode } from './on-node';
import type { WhyReport } from './report';
import { Answer, explainUnscheduled } from './unscheduled';

/** Says why a pod does not run. Throws a `ClusterError` when the pod cannot be read. */
export async function why(cluster: Cluster, name: string, options: WhyOptions): Promise<WhyReport> {
  return explain(await gatherEvidence(cluster, name, options));
}

function explain(evidence: Evidence): WhyReport {
  const { pod } = evidence;
  const [phase = 'Pending', node] = [pod.get('status', 'phase').text, pod.get('spec', 'nodeName').text];
  const findings = workloadFindings(evidence);
  const own = findings.filter(({ object }) => object?.kind === 'Pod');
  const { causes, limits = [] }: Answer =
    node || phase !== 'Pending' ? { causes: explainOnNode(evidence, own) } : explainUnscheduled(evidence, own);
  return {
    pod: pod.ref,
    phase,
    node,
    booked: sharesOf(pod).flat(),
    causes,
    findings: findings.filter((finding) => !isRedundant(finding, causes)),
    events: warningsOf(evidence),
    unread: [...evidence.unread, ...limits],
  };
}

function workloadFindings({ pod, objects, hasNoHami, knowsWebhook }: Evidence): Finding[] {
  if (hasNoHami) return [];
  // Without the webhook's configuration, this rule would take the install to have none.
  const rules = WORKLOAD_RULES.map(({ id }) => id).filter((id) => knowsWebhook || id !== 'gpu-pod-bypass');
  return checkManifests(objects, { hamiVersion: DEFAULT_HAMI_VERSION }).filter(
    ({ rule, object }) =>
      rules.includes(rule) && object && (isSameObject(object, pod) || object.kind === 'ResourceQuota'),
  );
}

/** Whether a cause already says as much. The way to the scheduler is traced in more detail than the rule can. */
function isRedundant({ rule, message }: Finding, causes: WhyReport['causes']): boolean {
  return causes.some((cause) => rule === 'gpu-pod-bypass' || cause.message === message);
}
