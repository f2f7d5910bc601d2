import { erasesMatchConditions } from '../images';
import type { WebhookProps } from '../props/admission';
import type { Context } from './context';
import type { Tls } from './tls';

export interface Webhook extends Required<Omit<WebhookProps, 'enabled' | 'url'>> {
  readonly url?: string;
  /** Whether match conditions may be used, which is how accelerator pods get an entry of their own. */
  readonly usesMatchConditions: boolean;
}

export function resolveWebhook({ props, report }: Context, tls: Tls | undefined): Webhook | undefined {
  const { enabled, ...given } = props.webhook ?? {};
  if (enabled === false) return void report.unused('webhook', given, 'the webhook is switched off');

  const usesMatchConditions = !(tls?.source === 'certgen' && erasesMatchConditions(tls.image));
  if (!usesMatchConditions) {
    const cause =
      "This old certgen erases a webhook's match conditions, so the webhook cannot fail closed for accelerator pods alone";
    const fix = 'Remove the image settings to get a current certgen.';
    if (given.failurePolicy === 'Fail')
      report.error('tls.image', `${cause}, and an outage would block every pod. ${fix}`);
    if (given.failurePolicy === undefined) report.warn('tls.image', `${cause}, and it fails open. ${fix}`);
  }
  const webhook: Webhook = {
    failurePolicy: usesMatchConditions ? 'Fail' : 'Ignore',
    reinvocationPolicy: 'Never',
    timeoutSeconds: 10,
    excludedNamespaces: [],
    namespaceSelector: {},
    objectSelector: {},
    manageNamespaceSelector: true,
    ...given,
    usesMatchConditions,
  };
  if (!webhook.manageNamespaceSelector) {
    const { matchLabels = {}, matchExpressions = [] } = webhook.namespaceSelector;
    const message = `Cannot apply while ${report.name('webhook.manageNamespaceSelector')} is false. Remove one of the two.`;
    if (Object.keys(matchLabels).length + matchExpressions.length > 0)
      report.error('webhook.namespaceSelector', message);
    if (webhook.excludedNamespaces.length > 0 && !usesMatchConditions)
      report.error('webhook.excludedNamespaces', message);
  }
  return webhook;
}
