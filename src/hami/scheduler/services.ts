import type { Objects } from '../common/objects';
import { addService } from '../common/service';
import type { HamiScheduler } from '../members';
import { LEADER_LABEL } from '../names';
import { mainPortName } from './extender';
import type { Installation } from './needs';

/** The webhook's Service. Followers answer the webhook too, so it has an endpoint while the leader changes. */
export function addSchedulerService(objects: Objects<Installation>): HamiScheduler['service'] {
  const { names, scheduler } = objects.installation;
  const { port, nodePort, selectsOnlyLeader } = scheduler.service;
  return addService(objects, scheduler.service, {
    name: names.scheduler,
    monitorName: `${names.scheduler}-metrics-monitor`,
    // A follower reports no card, and repeats the leader's figures for pods and quotas.
    scrapedPods: LEADER_LABEL,
    selector: { ...objects.selector, ...(selectsOnlyLeader && LEADER_LABEL) },
    otherPorts: { webhook: { name: 'http', port, target: mainPortName(objects.installation), nodePort } },
    metrics: { name: 'monitor', target: 'metrics' },
  });
}

/** Its ports have other names, so that a ServiceMonitor that matches both Services scrapes the leader once. */
export function addLeaderService(objects: Objects<Installation>): HamiScheduler['leaderService'] {
  const { names, scheduler } = objects.installation;
  const { port, metricsPort } = scheduler.service;
  const target = mainPortName(objects.installation);
  return addService(
    objects,
    { type: 'ClusterIP', metricsPort, labels: {}, annotations: {} },
    {
      name: names.schedulerLeader,
      selector: { ...objects.selector, ...LEADER_LABEL },
      otherPorts: { webhook: { name: target, port, target } },
      metrics: { name: 'leader-metrics', target: 'metrics' },
    },
  );
}
