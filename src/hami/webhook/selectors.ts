import { canMatch, formatSelector, Selector } from '../../manifest/selector';
import type { Filled } from '../../settings/setting';
import { selectorOf } from '../common/pod-checks';
import type { HamiReport } from '../context';
import { WEBHOOK_OPT_OUT } from '../names';
import type { webhookSettings } from './settings';

const NOT_OPTED_OUT = { key: WEBHOOK_OPT_OUT.key, operator: 'NotIn', values: [WEBHOOK_OPT_OUT.value] };

/** The user's selectors are joined with ours, and a contradiction would leave the webhook with no pod. */
export function refuseEmptySelectors(report: HamiReport, settings: Filled<typeof webhookSettings.rows>): void {
  const refuse = (prop: 'objectSelector' | 'namespaceSelector', what: string, ours: Selector): void => {
    const selector = [...ours, ...selectorOf(settings[prop])];
    if (canMatch(selector)) return;
    const message = `No ${what} can match ${formatSelector(selector)}, so the webhook would see no pod. Select those that HAMi is to handle.`;
    report.error(`webhook.${prop}`, message);
  };
  const { excludedNamespaces: values } = settings;
  const notExcluded = values.length > 0 ? [{ key: 'kubernetes.io/metadata.name', operator: 'NotIn', values }] : [];
  refuse('objectSelector', 'pod', [NOT_OPTED_OUT]);
  if (settings.manageNamespaceSelector) refuse('namespaceSelector', 'namespace', [NOT_OPTED_OUT, ...notExcluded]);
}
