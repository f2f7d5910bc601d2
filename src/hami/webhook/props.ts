import type { LabelSelector } from '../../settings/kubernetes-types';
import type { OptOut } from '../common/props';

export interface WebhookProps extends OptOut {
  /**
   * What happens to a new accelerator pod while the webhook cannot be reached. Other requests always go through.
   * @default "Fail"
   */
  readonly failurePolicy?: 'Fail' | 'Ignore';
  /**
   * Whether the webhook is called again after other webhooks change a pod.
   * @default "Never"
   */
  readonly reinvocationPolicy?: 'Never' | 'IfNeeded';
  /**
   * How long the API server waits for the webhook.
   * @default 10
   */
  readonly timeoutSeconds?: number;
  /**
   * An https URL for the API server to call instead of the Service. Its host is added to the certificate.
   * @default - none
   */
  readonly url?: string;
  /**
   * Namespaces whose pods skip the webhook.
   * @default []
   */
  readonly excludedNamespaces?: readonly string[];
  /**
   * Narrows the namespaces further. Those labelled `hami.io/webhook: ignore` are always left out.
   * @default {}
   */
  readonly namespaceSelector?: LabelSelector;
  /**
   * Narrows the pods further. Those labelled `hami.io/webhook: ignore` are always left out.
   * @default {}
   */
  readonly objectSelector?: LabelSelector;
  /**
   * False leaves `namespaceSelector` to a platform that rewrites it. Namespaces then cannot opt out by label.
   * @default true
   */
  readonly manageNamespaceSelector?: boolean;
}
