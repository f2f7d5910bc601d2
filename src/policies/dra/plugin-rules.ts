import { PolicyRule } from '../../../imports/k8s';
import { EVENT_WRITES } from '../node/own-events';
import { deviceStatusRules, DRA_GROUP } from './api';
import { DriverProps } from './confine-plugin';

const WRITE = ['update', 'patch'];
const MANAGE = ['get', 'list', 'watch', 'create', ...WRITE, 'delete'];

/** For a Role in the plugin's namespace. */
export const WORKLOAD_RULES: PolicyRule[] = [
  { apiGroups: ['apps'], resources: ['deployments'], verbs: MANAGE },
  { apiGroups: ['batch'], resources: ['jobs'], verbs: MANAGE },
];

/** RBAC for what every kubelet plugin does, and for each further write that its policies allow. */
export function pluginRules(props: DriverProps): PolicyRule[] {
  const { driverName, deviceStatus, node, pods, events, customResources = [] } = props;
  const core = (resource: string, verbs: string[]): PolicyRule => ({ apiGroups: [''], resources: [resource], verbs });
  const any = (...lists: (readonly string[] | undefined)[]): boolean => lists.some((list) => list?.length);
  return [
    {
      apiGroups: [DRA_GROUP],
      resources: ['resourceslices'],
      verbs: [...MANAGE, 'deletecollection'],
    },
    { apiGroups: [DRA_GROUP], resources: ['resourceclaims'], verbs: ['get'] },
    ...(deviceStatus ? deviceStatusRules(driverName, 'associated') : []),
    // It reads its Node's UID, to make the Node the owner of its slices.
    core('nodes', ['get', ...(any(node?.annotations, node?.labels, node?.removeTaints) ? WRITE : [])]),
    ...(any(node?.statusResources, node?.conditions) ? [core('nodes/status', WRITE)] : []),
    ...(pods ? [core('pods', ['get', ...(any(pods.annotations, pods.ownLabels) ? WRITE : [])])] : []),
    ...(any(pods?.conditions) ? [core('pods/status', WRITE)] : []),
    ...(events ? [{ apiGroups: [...EVENT_WRITES.groups], resources: ['events'], verbs: ['create', ...WRITE] }] : []),
    ...customResources.flatMap(({ group, resource }) => [
      { apiGroups: [group], resources: [resource], verbs: MANAGE },
      { apiGroups: [group], resources: [`${resource}/status`], verbs: WRITE },
    ]),
  ];
}
