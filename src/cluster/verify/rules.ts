import { EXTERNAL_ANNOTATION, externalEntries } from '../../checks/external';
import type { Finding } from '../../checks/finding';
import { policiesFor } from '../../checks/links/admission';
import { selectedBy } from '../../checks/links/services';
import { checkManifests } from '../../checks/run';
import type { KubeObject } from '../../manifest/object';
import { rbacOf } from '../../manifest/rbac';
import { formatRef, ObjectRef, Resource } from '../../manifest/resource';
import { workloadsOf } from '../../manifest/workload';
import type { KindName } from '../kinds';
import { belongsTo } from '../release';
import { isFinishedJob } from '../../diff/status';
import { releaseOf } from './find';
import { count, failed, notTried, passed, Verdict } from './report';
import { filesOf, Snapshot } from './snapshot';

/** Nothing refers to these kinds, so the rules find nothing false without them. */
const DISPENSABLE: readonly KindName[] = [
  'NetworkPolicy',
  'PodDisruptionBudget',
  'ServiceMonitor',
  'Namespace',
  'DeviceClass',
  'ClusterPolicy',
];

/** Runs every rule on all that was read, and keeps the findings that touch this install. */
export function checkRules(snapshot: Snapshot): { verdict: Verdict; findings: Finding[] } {
  const { objects, unlisted, unread, cluster } = snapshot;
  const actions = [...unlisted.values(), ...unread.map(({ refusal }) => refusal)].map(({ action }) => action);
  const gap = `You may not ${actions.sort().join(', ')}.`;
  if ([...unlisted.keys()].some((kind) => !DISPENSABLE.includes(kind))) return { verdict: notTried(gap), findings: [] };

  const members = membersOf(snapshot);
  const isMember = (ref: ObjectRef | undefined): boolean => ref !== undefined && members.has(formatRef(ref));
  const external = [...unread.map(({ ref }) => ref), ...accountsOfFinishedJobs(snapshot)];
  const options = { kubeVersion: cluster.version, external };
  const findings = checkManifests(objects.filter(isActive).map(withoutPromises), options).filter(
    ({ object, related }) => !object || isMember(object) || isMember(related?.object),
  );
  const errors = findings.filter(({ severity }) => severity === 'error');
  const warnings = findings.filter(({ severity }) => severity === 'warning');
  const tally = `${count(errors.length, 'error')} and ${count(warnings.length, 'warning')}`;
  const ids = [...new Set(errors.map(({ rule }) => rule))];
  if (ids.length > 0) return { verdict: failed(`${tally}. The errors are of ${ids.join(', ')}.`), findings };
  const verdict =
    actions.length > 0 ? notTried(`${gap} The rest has ${tally}.`) : passed(`${tally} in ${members.size} objects.`);
  return { verdict, findings };
}

function isActive(object: KubeObject): boolean {
  return !isFinishedJob(new Resource(object));
}

/** The rules do not see those Jobs, and would take the policies that confine them for misaimed. */
function accountsOfFinishedJobs({ index }: Snapshot): ObjectRef[] {
  return workloadsOf(index)
    .filter(({ resource }) => isFinishedJob(resource))
    .map(({ account }) => ({ kind: 'ServiceAccount', ...account }));
}

/** Manifests may promise that someone else makes a Secret or an account. In a cluster it must be there. */
function withoutPromises(object: KubeObject): KubeObject {
  const entries = externalEntries(new Resource(object));
  if (entries.length === 0) return object;
  const kept = entries.filter((entry) => !/^\s*(Secret|ConfigMap|ServiceAccount|Issuer|ClusterIssuer)\//.test(entry));
  const annotations = { ...object.metadata.annotations, [EXTERNAL_ANNOTATION]: kept.join(',') };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

/** By label and by link, so that one broken link or one missing label hides nothing. */
function membersOf({ index, install }: Snapshot): Set<string> {
  const scheduler = install.extender.workload;
  const release = {
    name: releaseOf(scheduler) ?? '',
    namespace: scheduler.namespace ?? '',
    app: scheduler.labels.get('app.kubernetes.io/name') ?? '',
  };
  const linked = [...install.workloads].flatMap((workload) => [
    workload.resource,
    ...filesOf(workload),
    ...rbacOf(index)
      .grantsOf(workload.account)
      // The bindings of whole groups are the cluster's business.
      .filter(({ binding }) => binding.get('subjects').items.some((subject) => subject.get('kind').text !== 'Group'))
      .flatMap(({ binding, role, isBuiltIn }) => (role && !isBuiltIn ? [binding, role] : [binding])),
    ...policiesFor(index, workload.account)
      .filter(({ accounts }) => accounts.length > 0)
      .flatMap(({ resource, bindings }) => [resource, ...bindings]),
  ]);
  const services = index
    .all('Service')
    .filter((service) => selectedBy(index, service).some((each) => install.workloads.has(each)));
  const labelled = index.resources.filter((resource) => belongsTo(resource, release));
  return new Set(
    [...linked, ...services, ...labelled, ...install.webhooks.map(({ entry }) => entry.owner)].map(formatRef),
  );
}
