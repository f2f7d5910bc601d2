import * as z from 'zod/mini';
import { labelSelector } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { section } from '../../settings/setting';
import { OPT_OUT, Settings } from '../common/settings';
import type { WebhookProps } from './props';

export const webhookSettings = section(
  {
    ...OPT_OUT,
    failurePolicy: { is: z.enum(['Fail', 'Ignore']), default: 'Fail' },
    reinvocationPolicy: { is: z.enum(['Never', 'IfNeeded']), default: 'Never' },
    timeoutSeconds: { is: is.integer(1, 30), default: 10 },
    url: { is: is.httpsUrl, key: null },
    excludedNamespaces: { is: z.array(is.dnsLabel), default: [], key: 'whitelistNamespaces' },
    namespaceSelector: { is: labelSelector, default: {} },
    objectSelector: { is: labelSelector, default: {} },
    manageNamespaceSelector: { is: is.boolean, default: true },
  } satisfies Settings<WebhookProps>,
  { key: 'scheduler.admissionWebhook' },
);
