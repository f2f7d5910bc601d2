import type { CheckIndex } from '../checks/check-index';
import { callsFor } from '../checks/hami/calls';
import type { Call } from '../checks/links/calls';
import type { Resource } from '../manifest/resource';
import { append } from '../util/maps';

/** The entries' names in HAMi's chart and in ours. They identify a webhook when nothing else of its install is left. */
const ENTRY_NAME = /(^|\.)vgpu\.hami\.io$/;

/** Each webhook configuration of HAMi's, with its entries. */
export function hamiWebhooksOf(index: CheckIndex): Map<Resource, Call[]> {
  const byConfiguration = new Map<Resource, Call[]>();
  for (const call of callsFor(index, 'webhook')) {
    if (ENTRY_NAME.test(call.entry.get('name').text ?? '')) append(byConfiguration, call.entry.owner, call);
  }
  return byConfiguration;
}

/** What happens while these entries get no answer, as a clause. */
export function whileUnanswered(calls: readonly Call[]): string {
  const closed = calls.filter(({ entry }) => entry.get('failurePolicy').text !== 'Ignore');
  if (closed.length === 0) return 'new GPU pods miss the webhook, and usually fail or stay Pending';
  const isNarrowed = closed.every(({ entry }) => entry.get('matchConditions').items.length > 0);
  return isNarrowed ? 'every new GPU pod is rejected' : 'every new pod is rejected, with or without a GPU';
}
