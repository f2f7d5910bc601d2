import * as k8s from '../../../imports/k8s';
import { WEBHOOK_OPT_OUT } from '../names';
import type { LabelRequirement, LabelSelector, Plain } from '../../settings/kubernetes-types';
import type { HamiRelease } from '../releases';
import type { Webhook } from './resolve';
import type { HamiService, HamiWebhook } from '../members';
import { Objects, unlessEmpty } from '../common/objects';
import { injectCaFromCertificate } from '../tls/cert-manager';
import type { Installation } from './needs';

type Entry = Plain<k8s.MutatingWebhook>;
type Condition = Plain<k8s.MatchCondition>;

/** The name in HAMi's own chart. The entry that matters most keeps it, and with it its caBundle on a takeover. */
export const MAIN_ENTRY = 'vgpu.hami.io';
const NOT_OPTED_OUT: LabelRequirement = {
  key: WEBHOOK_OPT_OUT.key,
  operator: 'NotIn',
  values: [WEBHOOK_OPT_OUT.value],
};

/** The names are validated, and a JSON list of plain names is also a CEL list. */
function celList(names: readonly string[]): string {
  return JSON.stringify(names).replaceAll(',', ', ');
}

function createsAcceleratorPod(resources: readonly string[]): string {
  const containers = "['containers', 'initContainers'].exists(list, list in object.spec && object.spec[list].exists(c";
  const amounts =
    "['limits', 'requests'].exists(kind, has(c.resources) && kind in c.resources && c.resources[kind].exists(name";
  return `request.operation == 'CREATE' && ${containers}, ${amounts}, name in ${celList(resources)}))))`;
}

function narrowed(
  { matchLabels = {}, matchExpressions = [] }: LabelSelector,
  ...own: LabelRequirement[]
): LabelSelector {
  return { matchLabels: unlessEmpty(matchLabels), matchExpressions: [NOT_OPTED_OUT, ...own, ...matchExpressions] };
}

/**
 * 2.11 looks at an update only to guard HAMi's annotations from those who may not patch nodes. It gets no others,
 * because during an upgrade a 2.10 pod answers too, and that denies any update of a GPU pod, even the plugin's.
 */
const NOT_A_HARMLESS_UPDATE: Condition = {
  name: 'not-a-harmless-update',
  expression: [
    "request.operation != 'UPDATE' || (",
    '(has(object.metadata.annotations) ? object.metadata.annotations : {}) != ',
    '(has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {})',
    " && !authorizer.group('').resource('nodes').check('patch').allowed())",
  ].join(''),
};

/**
 * Two entries call the same handler, and no request matches both. Only the creation of an accelerator pod fails
 * closed. Admitted without the webhook, it would fail on its node or stay Pending; rejected, it is tried again.
 */
export function addWebhook(objects: Objects<Installation>, webhook: Webhook, service: HamiService): HamiWebhook {
  const { installation } = objects;
  const { names, namespace, release, scheduler, tls, devices } = installation;
  const { excludedNamespaces: excluded, manageNamespaceSelector, url } = webhook;
  const excludedBySelector: LabelRequirement[] =
    excluded.length > 0 ? [{ key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: excluded }] : [];
  const excludedByCondition: Condition[] =
    excluded.length > 0 && !manageNamespaceSelector
      ? [{ name: 'not-in-an-excluded-namespace', expression: `!(request.namespace in ${celList(excluded)})` }]
      : [];

  const entry = (
    name: string,
    failurePolicy: Webhook['failurePolicy'],
    operations: HamiRelease['webhookOperations'],
    conditions: Condition[],
  ): Entry => ({
    name,
    failurePolicy,
    admissionReviewVersions: release.admissionReviewVersions,
    clientConfig: {
      ...(url
        ? { url }
        : { service: { name: service.name, namespace, path: '/webhook', port: scheduler.service.port } }),
      // Otherwise left out, so that applying again keeps the one that was injected.
      caBundle: tls?.source === 'secret' ? tls.caBundle : undefined,
    },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['pods'], scope: '*', operations }],
    matchConditions: unlessEmpty([...excludedByCondition, ...conditions]),
    namespaceSelector: manageNamespaceSelector ? narrowed(webhook.namespaceSelector, ...excludedBySelector) : undefined,
    objectSelector: narrowed(webhook.objectSelector),
    matchPolicy: 'Equivalent',
    reinvocationPolicy: webhook.reinvocationPolicy,
    sideEffects: 'None',
    timeoutSeconds: webhook.timeoutSeconds,
  });

  const accelerator = createsAcceleratorPod(devices.allResources);
  const webhooks = webhook.usesMatchConditions
    ? [
        entry(
          MAIN_ENTRY,
          webhook.failurePolicy,
          ['CREATE'],
          [{ name: 'creates-an-accelerator-pod', expression: accelerator }],
        ),
        entry(`other.${MAIN_ENTRY}`, 'Ignore', release.webhookOperations, [
          { name: 'anything-else', expression: `!(${accelerator})` },
          ...(release.webhookOperations.includes('UPDATE') ? [NOT_A_HARMLESS_UPDATE] : []),
        ]),
      ]
    : [entry(MAIN_ENTRY, webhook.failurePolicy, release.webhookOperations, [])];
  const annotations = tls?.source === 'cert-manager' ? injectCaFromCertificate(installation) : undefined;
  const configuration = objects.add(
    k8s.KubeMutatingWebhookConfiguration,
    { name: names.webhook, namespace: null, annotations },
    { webhooks },
  );
  return { configuration };
}
