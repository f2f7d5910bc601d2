import { ROLE_LABEL } from '../../checks/hami/labels';
import { selectedBy } from '../../checks/links/services';
import { nameSome } from '../../checks/report/text';
import { hasCondition } from '../../diff/status';
import type { Resource } from '../../manifest/resource';
import { formatSelector, mapSelector } from '../../manifest/selector';
import { unique } from '../../util/data';
import { probe } from './probe';
import { Check, failed, passed, Verdict } from './report';
import { listLive, needListed, Snapshot } from './snapshot';

/**
 * Checks the Services that the webhook names, and those that select the leader. With neither, it checks every Service
 * that selects the scheduler.
 */
export function checkLeader(snapshot: Snapshot): Promise<Check>[] {
  const { index, install } = snapshot;
  const selecting = index
    .all('Service')
    .filter((service) => selectedBy(index, service).includes(install.extender.workload));
  const needed = [...install.webhooks.flatMap(({ service }) => service ?? []), ...selecting.filter(selectsLeader)];
  const services = unique(needed.length > 0 ? needed : selecting);
  if (services.length > 0) return services.map((service) => probe('leader', () => hasLeader(snapshot, service)));
  return [
    probe('leader', () => {
      needListed(snapshot, 'Service');
      return failed(`No Service selects the pods of ${install.extender.workload}. Apply the manifests again.`);
    }),
  ];
}

function selectsLeader(service: Resource): boolean {
  return service.get('spec', 'selector', ROLE_LABEL).text === 'leader';
}

async function hasLeader(snapshot: Snapshot, service: Resource): Promise<Verdict> {
  const selector = mapSelector(service.get('spec', 'selector'));
  const labels = formatSelector(selector);
  const selected = selector.length > 0 ? await listLive(snapshot, 'Pod', service.namespace, labels) : [];
  const pods = selected.filter((pod) => !pod.get('metadata', 'deletionTimestamp').exists);
  const ready = pods.filter((pod) => hasCondition(pod, 'Ready')).map(({ name }) => name);
  if (pods.length === 0) {
    return failed(
      selectsLeader(service)
        ? `${service} has no leader: no pod has the labels ${labels}. Read the scheduler's log and its Lease.`
        : `${service} selects no pod: none has the labels ${labels}. Read the events of the scheduler's Deployment.`,
    );
  }
  if (ready.length === 0) {
    return failed(`${service} selects ${nameSome(pods.map(({ name }) => name))}, which is not ready. Read its log.`);
  }
  if (ready.length > 1 && selectsLeader(service)) {
    return failed(
      `${service} has several leaders, which can book one GPU twice: ${nameSome(ready)}. Check the election.`,
    );
  }
  const slices = await listLive(
    snapshot,
    'EndpointSlice',
    service.namespace,
    `kubernetes.io/service-name=${service.name}`,
  );
  const endpoints = slices.flatMap((slice) => slice.get('endpoints').items);
  if (slices.length > 0 && endpoints.every((endpoint) => endpoint.get('conditions', 'ready').value === false)) {
    return failed(`${nameSome(ready)} is ready, but ${service} has no ready endpoint. Check the Service's ports.`);
  }
  return passed(`${service} leads to the ready pod ${nameSome(ready)}.`);
}
