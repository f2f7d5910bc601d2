import { PolicyRule } from '../../../imports/k8s';
import { EVENT_WRITES } from '../node/own-events';
import { deviceStatusRules, DRA_GROUP } from './api';
import { DriverProps } from './confine-plugin';

const WRITE = ['update', 'patch'];

/** RBAC for what every kubelet plugin does, and for each further write that its policies allow. */
export function pluginRules({ driverName, deviceStatus, node, pods, events }: DriverProps): PolicyRule[] {
  const core = (resource: string, verbs: string[]): PolicyRule => ({ apiGroups: [''], resources: [resource], verbs });
  const any = (...lists: (string[] | undefined)[]): boolean => lists.some((list) => list?.length);
  return [
    {
      apiGroups: [DRA_GROUP],
      resources: ['resourceslices'],
      verbs: ['get', 'list', 'watch', 'create', ...WRITE, 'delete', 'deletecollection'],
    },
    { apiGroups: [DRA_GROUP], resources: ['resourceclaims'], verbs: ['get'] },
    ...(deviceStatus ? deviceStatusRules(driverName, 'associated') : []),
    // It reads its Node's UID, to make the Node the owner of its slices.
    core('nodes', ['get', ...(any(node?.annotations, node?.labels) ? WRITE : [])]),
    ...(any(node?.statusResources, node?.conditions) ? [core('nodes/status', WRITE)] : []),
    ...(pods ? [core('pods', ['get', ...(any(pods.annotations) ? WRITE : [])])] : []),
    ...(any(pods?.conditions) ? [core('pods/status', WRITE)] : []),
    ...(events ? [{ apiGroups: [...EVENT_WRITES.groups], resources: ['events'], verbs: ['create', ...WRITE] }] : []),
  ];
}
