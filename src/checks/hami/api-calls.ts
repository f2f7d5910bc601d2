import { isGoTrue } from '../../manifest/container';
import type { ObjectIndex } from '../../manifest/object-index';
import type { Access } from '../../manifest/rbac';
import type { Container } from '../../manifest/workload';
import { joined } from '../../util/data';
import { certgenSecret, patchedKinds } from '../links/certgen';
import { componentOf } from './components';
import { configOf } from './configs';
import { electionOf } from './lease';
import { KNOWN_MINORS, versionOf } from './version';

/** A request that a program makes to the API server. */
export interface ApiCall extends Access {
  /** The program goes on without it, with a line in its log. */
  readonly isOptional?: boolean;
}

/** Every verb on every resource. A resource outside the core group is written `leases.coordination.k8s.io`. */
function calls(verbs: string, resources: string, details: Partial<ApiCall> = {}): ApiCall[] {
  const made: ApiCall[] = [];
  for (const qualified of resources.split(' ')) {
    const [, resource = '', group = ''] = /^([^.]*)\.?(.*)/.exec(qualified) ?? [];
    for (const verb of verbs.split(' ')) made.push({ verb, resource, group, ...details });
  }
  return made;
}

function when(condition: boolean | undefined, ...lists: ApiCall[][]): ApiCall[] {
  return condition ? joined(lists) : [];
}

const LEASES = 'leases.coordination.k8s.io';

/** The calls that a container makes, given its version and its flags. None for a program that is not known. */
export function apiCallsOf(index: ObjectIndex, container: Container, kubeMinor?: number): ApiCall[] {
  const component = componentOf(container);
  if (component === 'kube-scheduler') return kubeSchedulerCalls(index, container, kubeMinor);
  if (component === 'certgen-create' || component === 'certgen-patch') return certgenCalls(container);
  if (component === 'mock-plugin') return calls('get', 'nodes');
  if (component === 'ascend-plugin') {
    // Its metrics server watches pods.
    const servesMetrics = container.field.get('ports').items.length > 0;
    const watch = when(servesMetrics, calls('watch', 'pods', { isOptional: true }));
    return [...calls('get patch', 'nodes'), ...calls('get list patch', 'pods'), ...watch];
  }
  const { minor } = versionOf(container);
  if (minor < KNOWN_MINORS.oldest) return [];
  if (component === 'extender') return extenderCalls(index, container, minor);
  if (component === 'plugin') return pluginCalls(container, minor);
  return when(component === 'monitor', calls('list watch', 'pods'), when(minor >= 11, calls('get', 'nodes')));
}

function extenderCalls(index: ObjectIndex, extender: Container, minor: number): ApiCall[] {
  const election = electionOf(index, extender);
  return [
    ...calls('get list watch patch', 'pods nodes'),
    ...calls('list watch', 'resourcequotas'),
    ...calls('create', 'pods/binding'),
    ...calls('create patch', 'events', { isOptional: true }),
    ...when(
      election?.isOn,
      calls('list watch', LEASES, { within: { namespace: election?.namespace.value || undefined } }),
    ),
    ...when(
      minor >= 11,
      calls('create', 'tokenreviews.authentication.k8s.io subjectaccessreviews.authorization.k8s.io'),
    ),
  ];
}

function pluginCalls(plugin: Container, minor: number): ApiCall[] {
  const emitsEvents = minor >= 11 || (minor === 10 && isGoTrue(plugin.env('ENABLE_TOPOLOGY_SCORE')?.value));
  return [
    ...calls('get patch', 'nodes'),
    ...calls('get list patch', 'pods'),
    ...when(minor >= 11, calls('watch', 'pods')),
    ...when(minor >= 11 && plugin.booleanFlag('report-node-capacity'), calls('patch', 'nodes/status')),
    ...when(emitsEvents, calls('list create update', 'events', { within: { namespace: 'default' }, isOptional: true })),
  ];
}

function kubeSchedulerCalls(index: ObjectIndex, scheduler: Container, kubeMinor = 0): ApiCall[] {
  const hasOwnIdentity =
    scheduler.flag('kubeconfig') ?? configOf(index, scheduler)?.get('clientConnection', 'kubeconfig').text;
  if (hasOwnIdentity) return [];
  const election = electionOf(index, scheduler);
  const [within, name] = [{ namespace: election?.namespace.value }, election?.name.value];
  return [
    ...calls('list watch', 'pods nodes namespaces services replicationcontrollers replicasets.apps statefulsets.apps'),
    ...calls('list watch', 'persistentvolumes persistentvolumeclaims poddisruptionbudgets.policy'),
    ...calls('list watch', 'storageclasses csinodes csidrivers csistoragecapacities', { group: 'storage.k8s.io' }),
    ...calls('create', 'pods/binding'),
    ...calls('patch', 'pods/status'),
    ...when(
      kubeMinor >= 34,
      calls('list watch', 'deviceclasses resourceclaims resourceslices', { group: 'resource.k8s.io' }),
    ),
    ...when(election?.isOn, calls('create', LEASES, { within })),
    ...when(election?.isOn && name !== undefined, calls('get update', LEASES, { within, name })),
    ...calls('get', 'configmaps', {
      within: { namespace: 'kube-system' },
      name: 'extension-apiserver-authentication',
      isOptional: true,
    }),
  ];
}

function certgenCalls(certgen: Container): ApiCall[] {
  const secret = certgenSecret(certgen);
  const within = { namespace: secret?.namespace };
  const reads = when(secret !== undefined, calls('get', 'secrets', { within, name: secret?.name }));
  if (componentOf(certgen) === 'certgen-create') return [...reads, ...calls('create', 'secrets', { within })];
  const name = certgen.flag('webhook-name')?.value;
  const patches = patchedKinds(certgen).flatMap((kind) =>
    calls('get update', `${kind.toLowerCase()}s.admissionregistration.k8s.io`, { name }),
  );
  return [...reads, ...when(name !== undefined, patches)];
}

/** Writes `get, update leases.coordination.k8s.io "hami" in kube-system; list nodes`. */
export function formatApiCalls(apiCalls: readonly Access[]): string {
  const verbs = new Map<string, string[]>();
  for (const { verb, group, resource, name, within } of apiCalls) {
    const object = [
      group ? `${resource}.${group}` : resource,
      name && `"${name}"`,
      within?.namespace && `in ${within.namespace}`,
    ];
    const key = object.filter(Boolean).join(' ');
    verbs.set(key, [...(verbs.get(key) ?? []), verb]);
  }
  return [...verbs].map(([object, list]) => `${list.join(', ')} ${object}`).join('; ');
}
