import { webhookCallsOf } from '../../links/calls';
import { serviceFaults, webhookName } from '../../links/faults';
import type { Rule } from '../../rule';

export const webhookTarget: Rule = {
  id: 'webhook-target',
  topic: 'Ports',
  summary: 'A webhook names a Service, port or path that does not answer it',
  why: 'With `failurePolicy: Ignore` pods are then admitted unchanged and without a word. With `Fail` they are rejected.',
  severities: { error: "for HAMi's webhook", warning: 'for any other' },
  fix: 'Name a Service that exists, and one of its ports.',
  *check(index) {
    for (const call of webhookCallsOf(index).filter(({ address }) => address)) {
      yield* serviceFaults(index, call, webhookName(call), index.programs.ownsWebhook(index, call.entry));
    }
  },
};
