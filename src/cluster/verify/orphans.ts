import type { CheckIndex } from '../../checks/check-index';
import { indexObjects } from '../../checks/rules/index';
import { hamiWebhooksOf } from '../../diff/webhook';
import type { Cluster } from '../cluster';
import { KIND } from '../kinds';
import { orphanedWebhooks } from '../webhook/faults';
import { probe } from './probe';
import { Check, failed, passed, Verdict } from './report';
import { needListed, Snapshot } from './snapshot';

/** A webhook that any install of HAMi has left behind blocks GPU pods, so this looks at all of them. */
export function checkOrphans(snapshot: Snapshot): Promise<Check> {
  return probe('webhook-service', () => {
    needListed(snapshot, 'MutatingWebhookConfiguration', 'Service', 'Deployment');
    return judge(snapshot.index);
  });
}

/** The same where no scheduler was found. Gives no line when all is well, since there is then no install to pass. */
export async function checkOrphansAlone(cluster: Cluster): Promise<Check[]> {
  const check = await probe('webhook-service', async () => {
    const configurations = await cluster.list(KIND.MutatingWebhookConfiguration);
    const hasWebhook = hamiWebhooksOf(indexObjects(configurations)).size > 0;
    const targets = hasWebhook ? await Promise.all([cluster.list(KIND.Service), cluster.list(KIND.Deployment)]) : [];
    return judge(indexObjects([...configurations, ...targets.flat()]));
  });
  return check.status === 'passed' ? [] : [check];
}

function judge(index: CheckIndex): Verdict {
  const faults = orphanedWebhooks(index);
  return faults.length > 0
    ? failed(faults.map(({ message, remedy }) => `${message} ${remedy}`).join(' '))
    : passed("No webhook of HAMi's is left without its Service or its scheduler.");
}
