// An accelerator pod must pass through HAMi's webhook, and then through HAMi's scheduler.
import { formatSelector } from '../../manifest/selector';
import type { Check } from '../../policies/admission-policy';
import { Cel, fieldOr, listOf, quote, text } from '../../policies/cel';
import type { LabelRequirement, LabelSelector } from '../../settings/kubernetes-types';
import { when } from '../common/objects';
import { WEBHOOK_OPT_OUT } from '../names';
import type { Webhook } from '../webhook/resolve';
import { askedFor } from './containers';
import type { Installation } from './needs';
import type { Tenants } from './resolve';
import { namesOf } from './resources';

/** `devices` lists what each container asks of HAMi, for the containers that ask for something. */
export function routingVariables({ scheduler, webhook }: Installation, { resources }: Tenants): Record<string, Cel> {
  // A server always fills the field in. `admit` does not, and gets what the webhook would have written.
  const unset = webhook && scheduler.forceOverwriteDefaultScheduler ? scheduler.name : 'default-scheduler';
  return {
    devices: `variables.containers.map(c, ${askedFor(namesOf(resources))}).filter(each, size(each) > 0)`,
    schedulerName: fieldOr('object', 'spec.schedulerName', quote(unset)),
  };
}

export function routingChecks({ scheduler, webhook }: Installation): Check[] {
  return [
    ...(webhook ? webhookChecks(webhook) : []),
    forAcceleratorPods(
      `${fieldOr('object', 'spec.nodeName', "''")} == ''`,
      quote('with a nodeName'),
      'HAMi books a device only while it schedules a pod. Remove nodeName, and write a nodeSelector on kubernetes.io/hostname.',
    ),
    forAcceleratorPods(
      `variables.schedulerName == ${quote(scheduler.name)}`,
      text`with the scheduler ${'variables.schedulerName'}`,
      `Only HAMi's scheduler books devices. Write schedulerName: ${scheduler.name}.`,
    ),
  ];
}

function forAcceleratorPods(holds: Cel, circumstance: Cel, remedy: string): Check {
  return {
    holds: `size(variables.devices) == 0 || ${holds}`,
    attempt: text`ask for ${'variables.devices[0][0]'} ${circumstance}`,
    remedy,
  };
}

/** A pod that names HAMi's scheduler itself would otherwise run without the webhook's checks and additions. */
function webhookChecks(webhook: Webhook): Check[] {
  const { excludedNamespaces, manageNamespaceSelector } = webhook;
  const ofPods = requirementsOf(webhook.objectSelector);
  const ofNamespaces = [
    ...when<LabelRequirement>(manageNamespaceSelector, {
      key: WEBHOOK_OPT_OUT.key,
      operator: 'NotIn',
      values: [WEBHOOK_OPT_OUT.value],
    }),
    ...requirementsOf(webhook.namespaceSelector),
    ...when<LabelRequirement>(excludedNamespaces.length > 0, {
      key: 'kubernetes.io/metadata.name',
      operator: 'NotIn',
      values: excludedNamespaces,
    }),
  ];
  const selects = (object: Cel, requirements: LabelRequirement[], circumstance: string, fix: string): Check[] => {
    const selector = formatSelector(requirements.map(({ values = [], ...rest }) => ({ ...rest, values })));
    const holds = requirements.map((each) => meets(fieldOr(object, 'metadata.labels', '{}'), each)).join(' && ');
    return when(requirements.length > 0, forAcceleratorPods(holds, quote(circumstance), `${fix} ${selector}.`));
  };
  return [
    ...selects(
      'namespaceObject',
      ofNamespaces,
      "while HAMi's webhook skips the namespace",
      "Ask an administrator to make the namespace's labels match",
    ),
    ...selects('object', ofPods, "with labels that HAMi's webhook skips", "Make the pod's labels match"),
  ];
}

function requirementsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector): LabelRequirement[] {
  const exact = Object.entries(matchLabels).map(([key, value]) => ({ key, operator: 'In' as const, values: [value] }));
  return [...exact, ...matchExpressions];
}

function meets(labels: Cel, { key, operator, values = [] }: LabelRequirement): Cel {
  const exists = `${quote(key)} in ${labels}`;
  const test = operator.endsWith('In') ? `${exists} && ${labels}[${quote(key)}] in ${listOf(values)}` : exists;
  return operator === 'In' || operator === 'Exists' ? `(${test})` : `!(${test})`;
}
