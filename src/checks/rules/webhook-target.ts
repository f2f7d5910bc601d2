import { callsFor } from '../links/calls';
import { listenerFaults, serviceFaults, webhookName } from '../links/faults';
import type { Rule } from '../rule';

export const webhookTarget: Rule = {
  id: 'webhook-target',
  topic: 'Ports',
  summary: 'A webhook names a Service, port or path that does not answer it',
  why: 'With `failurePolicy: Ignore` pods are then admitted unchanged and without a word. With `Fail` they are rejected.',
  severities: { error: "for HAMi's webhook", warning: 'for any other' },
  fix: "Aim the webhook at /webhook, on the Service port that leads to the extender's --http_bind.",
  *check(index) {
    for (const call of callsFor(index, 'webhook')) {
      const { address, at, backends } = call;
      if (!address) continue;
      yield* serviceFaults(index, call, webhookName(call));
      for (const backend of backends) yield* listenerFaults(backend, address, at, webhookName(call));
    }
  },
};
