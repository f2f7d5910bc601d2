import type { HamiProps } from './props';
import type { Report } from '../settings/report';
import type { PathIn } from '../settings/setting';

/** Pods and namespaces with this label skip the webhook. */
export const WEBHOOK_OPT_OUT = { key: 'hami.io/webhook', value: 'ignore' } as const;
/** The leading extender gives this label to its own pod at run time. */
export const LEADER_LABEL = { 'hami.io/scheduler-role': 'leader' } as const;

/** Values of `app.kubernetes.io/component`. The extender finds its peers by the scheduler's. */
export const COMPONENT_LABELS = {
  scheduler: 'hami-scheduler',
  devicePlugin: 'hami-device-plugin',
  mockDevicePlugin: 'hami-mock-device-plugin',
  admission: 'admission-webhook',
} as const;

const MAX_SERVICE_NAME = 63;

/** The names of HAMi's own chart, so that its objects can be taken over. */
export interface Names {
  /** What every object's name starts with. */
  readonly prefix: string;
  readonly application: string;
  readonly release: string;
  readonly scheduler: string;
  /** The Service of the leading scheduler pod, which HAMi's own chart does not have. */
  readonly schedulerLeader: string;
  readonly deviceConfig: string;
  readonly tlsSecret: string;
  readonly webhook: string;
  readonly certgen: string;
  readonly devicePlugin: string;
  readonly monitor: string;
  readonly mockDevicePlugin: string;
}

export function resolveNames(
  props: Pick<HamiProps, 'nameOverride' | 'fullnameOverride'> & { readonly release: string },
  report: Report<PathIn<HamiProps>>,
): Names {
  const { release, nameOverride: application = 'hami', fullnameOverride } = props;
  const prefix = fullnameOverride ?? (release.includes(application) ? release : `${release}-${application}`);
  const monitor = `${prefix}-device-plugin-monitor`;
  if (monitor.length > MAX_SERVICE_NAME || /^\d/.test(prefix)) {
    const limit = MAX_SERVICE_NAME - (monitor.length - prefix.length);
    report.error(
      fullnameOverride ? 'fullnameOverride' : release === 'hami' ? 'nameOverride' : 'release',
      `"${monitor}" cannot name a Service. Give ${report.name('fullnameOverride')} at most ${limit} characters, a letter first.`,
    );
  }
  return {
    prefix,
    application,
    release,
    scheduler: `${prefix}-scheduler`,
    schedulerLeader: `${prefix}-scheduler-leader`,
    deviceConfig: `${prefix}-scheduler-device`,
    tlsSecret: `${prefix}-scheduler-tls`,
    webhook: `${prefix}-webhook`,
    certgen: `${prefix}-admission`,
    devicePlugin: `${prefix}-device-plugin`,
    monitor,
    mockDevicePlugin: `${prefix}-mock-device-plugin`,
  };
}

/** Selectors cannot change on a live object, so these must stay as they are. */
export function selectorLabels(names: Names, component: string): Record<string, string> {
  return {
    'app.kubernetes.io/component': component,
    'app.kubernetes.io/name': names.application,
    'app.kubernetes.io/instance': names.release,
  };
}
