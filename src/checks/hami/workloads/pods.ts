import type { Container, Workload } from '../../../manifest/workload';
import { memoize } from '../../../util/maps';
import type { CheckIndex } from '../../check-index';
import type { Target } from '../../rule';
import { isPartOfHami } from '../installs';
import { Platform, platformsOf } from './platform';
import { asksOf, DeviceRequest, isSeenByWebhook, requestsOf } from './requests';
import { Route, routeOf } from './route';
import { podTemplatesOf } from './templates';

/** A pod or pod template that is not HAMi's own, with what HAMi makes of it. */
export interface ApplicationPod {
  readonly workload: Workload;
  readonly platform: Platform;
  /** Empty for a pod that asks for none of HAMi's devices. */
  readonly requests: readonly DeviceRequest[];
  readonly route: Route;
  /** A Pod that was read from a cluster. It has passed admission, and holds what HAMi and the scheduler wrote. */
  readonly isStored: boolean;
}

export function applicationPodsOf(index: CheckIndex, target: Target): readonly ApplicationPod[] {
  return podsByIndex(index)(target);
}

const podsByIndex = memoize((index: CheckIndex) =>
  memoize((target: Target): ApplicationPod[] => {
    const platforms = platformsOf(index, target);
    if (platforms.length === 0) return [];
    return podTemplatesOf(index)
      .filter((workload) => !isPartOfHami(index, workload))
      .flatMap((workload) => readPod(index, platforms, workload) ?? []);
  }),
);

/** Of several installs, the pod belongs to one that knows its resources, and among those to one that handles it. */
function readPod(index: CheckIndex, platforms: readonly Platform[], workload: Workload): ApplicationPod | undefined {
  const { containers, resource } = workload;
  const names = containers.flatMap(asksOf).flatMap(({ name }) => (name.includes('/') ? name : []));
  const knowing = names.length > 0 ? platforms.filter(({ meanings }) => names.some((name) => meanings.has(name))) : [];
  const platform =
    knowing.find((each) => each.schedulerName === workload.spec.get('schedulerName').text) ??
    knowing.find((each) => !routeOf(index, each, workload).miss) ??
    knowing[0] ??
    platforms[0];
  return (
    platform && {
      workload,
      platform,
      requests: containers.flatMap((container) => requestsOf(container, platform)),
      route: routeOf(index, platform, workload),
      isStored: resource.kind === 'Pod' && resource.get('metadata', 'uid').exists,
    }
  );
}

export function isPrivileged({ field }: Container): boolean {
  return field.get('securityContext', 'privileged').isTrue;
}

export function isInitContainer({ field }: Container): boolean {
  return field.path.at(-2) === 'initContainers';
}

/** The requests that make the webhook route the pod to HAMi's scheduler, and that it validates. */
export function webhookRequestsOf({ requests, route, platform }: ApplicationPod): DeviceRequest[] {
  const isRead = ({ container }: DeviceRequest): boolean =>
    platform.treatment.readsEveryContainer || !(isPrivileged(container) || isInitContainer(container));
  return route.miss ? [] : requests.filter((request) => isSeenByWebhook(request) && isRead(request));
}

/** Writes `Container main of Pod team-a/trainer`. */
export function describeContainer({ name, workload }: Container): string {
  return `Container ${name || '(no name)'} of ${workload}`;
}
