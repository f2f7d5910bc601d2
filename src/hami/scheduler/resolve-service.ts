import { hostOf, serviceHost } from '../../util/addresses';
import { checkNodePort, refuseSharedPorts } from '../common/listener';
import { checkService, Service } from '../common/resolve';
import type { Context } from '../context';
import { pluginSettings } from '../device-plugin/settings';
import { webhookSettings } from '../webhook/settings';
import type { Replication } from './resolve-replicas';
import { serviceSettings } from './settings';

export interface SchedulerService extends Service {
  readonly port: number;
  readonly nodePort?: number;
  readonly selectsOnlyLeader: boolean;
}

export function resolveSchedulerService(context: Context, { leaderElection, replicas }: Replication): SchedulerService {
  const { report } = context;
  const { nodePort, ...settings } = context.settings(serviceSettings);
  const service = { ...settings, selectsOnlyLeader: leaderElection && carriesRefit(context) };
  if (replicas > 1 && !service.selectsOnlyLeader && service.type !== 'ClusterIP') {
    report.note(
      'follower-metrics',
      'scheduler.service.type',
      `This Service leads to any replica, and only the leader reports the cards. Scrape the Service ${context.names.schedulerLeader}.`,
    );
  }
  checkService(context, 'scheduler.service', service);
  refuseSharedPorts(context, {
    'scheduler.service.port': service.port,
    'scheduler.service.metricsPort': service.metricsPort,
  });
  if (service.type === 'NodePort') {
    checkNodePort(context, 'scheduler.service.nodePort', nodePort);
    return { ...service, nodePort };
  }
  if (context.given(serviceSettings).nodePort !== undefined) {
    report.error(
      'scheduler.service.nodePort',
      `A ${service.type} Service has no fixed node port. Remove this, or set ${report.name('scheduler.service.type')} to NodePort.`,
      'scheduler.service.type',
    );
  }
  return service;
}

/**
 * Only the leader can answer /refit. The plugin does not call the leader's own Service unless told to, because an
 * existing certificate lacks that name and is never reissued.
 */
function carriesRefit({ settings, report, names, namespace }: Context): boolean {
  const { numaRefit } = settings(pluginSettings);
  if (!numaRefit.enabled) return false;
  if (numaRefit.endpoint && hostOf(numaRefit.endpoint).split('.')[0] === names.schedulerLeader) return false;
  if (settings(webhookSettings).enabled) {
    const endpoint = `https://${serviceHost(names.schedulerLeader, namespace)}:${settings(serviceSettings).port}`;
    report.note(
      'leader-only-webhook',
      'devicePlugin.numaRefit.enabled',
      `The webhook shares its Service with refit, which needs the leader, so a change of leader can reject GPU pods for a moment. To avoid that, set ${report.name('devicePlugin.numaRefit.endpoint')} to ${endpoint}, which needs a new certificate.`,
    );
  }
  return true;
}
