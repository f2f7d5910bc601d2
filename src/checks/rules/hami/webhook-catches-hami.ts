import type { Field } from '../../../manifest/field';
import { labelSelector, matches } from '../../../manifest/selector';
import type { Workload } from '../../../manifest/workload';
import type { CheckIndex } from '../../check-index';
import { containerIn } from '../../hami/components';
import { failsOpen, installsOf, OPT_OUT_LABEL } from '../../hami/installs';
import { ruleMatches, Write } from '../../links/admission';
import { webhookName } from '../../links/faults';
import { namespaceLabels } from '../../links/pods';
import type { Rule } from '../../rule';

const POD_CREATION: Write = { operation: 'CREATE', group: '', resource: 'pods' };

export const webhookCatchesHami: Rule = {
  id: 'webhook-catches-hami',
  topic: 'Admission',
  summary: "HAMi's own pods are sent to its webhook",
  why: 'While the extender is down, its replacement then waits for the extender. With `failurePolicy: Fail` it never starts.',
  severities: {
    error: 'when the entry fails closed for a pod that the webhook itself depends on',
    warning: 'otherwise, and when match conditions may spare the pod',
  },
  fix: `Label the pod template \`${OPT_OUT_LABEL}: ignore\`, and keep the webhook's selector for that label.`,
  *check(index) {
    for (const { webhooks, workloads } of installsOf(index)) {
      for (const workload of workloads) {
        const catching = webhooks.filter(({ entry }) => catches(index, entry, workload));
        const blocking = catching.find(
          (call) => !failsOpen([call]) && call.entry.get('matchConditions').items.length === 0,
        );
        const call = blocking ?? catching[0];
        if (!call) continue;
        const isNeeded = containerIn(workload, 'extender', 'certgen-create', 'certgen-patch') !== undefined;
        yield {
          severity: blocking && isNeeded ? 'error' : 'warning',
          at: workload.template.get('metadata', 'labels'),
          related: call.entry.get('objectSelector'),
          message: `${webhookName(call)} ${blocking ? 'fails closed and ' : ''}selects the pods of ${workload}.`,
        };
      }
    }
  },
};

function catches(index: CheckIndex, entry: Field, workload: Workload): boolean {
  return (
    matches(labelSelector(entry.get('objectSelector')), workload.labels) &&
    matches(labelSelector(entry.get('namespaceSelector')), namespaceLabels(index, workload.namespace).labels) &&
    entry.get('rules').items.some((rule) => ruleMatches(rule, POD_CREATION))
  );
}
