import type { Filled } from '../../settings/setting';
import type { Context } from '../context';
import { erasesMatchConditions } from '../tls/certgen-image';
import type { Tls } from '../tls/resolve';
import { refuseEmptySelectors } from './selectors';
import { webhookSettings } from './settings';

export interface Webhook extends Filled<typeof webhookSettings.rows> {
  /** Whether match conditions may be used, which is how accelerator pods get an entry of their own. */
  readonly usesMatchConditions: boolean;
}

export function resolveWebhook(context: Context, { tls }: { tls?: Tls }): Webhook | undefined {
  const { report } = context;
  const [settings, given] = [context.settings(webhookSettings), context.given(webhookSettings)];
  if (!settings.enabled) return void report.unused('webhook', given, 'the webhook is switched off');

  const usesMatchConditions = !(tls?.source === 'certgen' && erasesMatchConditions(tls.container.image));
  if (!usesMatchConditions) {
    const cause =
      "This old certgen erases a webhook's match conditions, so the webhook cannot fail closed for accelerator pods alone";
    const fix = 'Remove the image settings to get a current certgen.';
    if (given.failurePolicy === 'Fail')
      report.error('tls.image', `${cause}, and an outage would block every pod. ${fix}`);
    if (given.failurePolicy === undefined)
      report.warn('webhook-fails-open', 'tls.image', `${cause}, and it fails open. ${fix}`);
  }
  refuseEmptySelectors(report, settings);
  if (!settings.manageNamespaceSelector) {
    const { matchLabels = {}, matchExpressions = [] } = settings.namespaceSelector;
    const message = `Cannot apply while ${report.name('webhook.manageNamespaceSelector')} is false. Remove one of the two.`;
    if (Object.keys(matchLabels).length + matchExpressions.length > 0)
      report.error('webhook.namespaceSelector', message);
    if (settings.excludedNamespaces.length > 0 && !usesMatchConditions)
      report.error('webhook.excludedNamespaces', message);
  }
  return { ...settings, usesMatchConditions, failurePolicy: usesMatchConditions ? settings.failurePolicy : 'Ignore' };
}
