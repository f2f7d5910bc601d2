import * as z from 'zod/mini';
import { labelSelector } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { section } from '../../settings/setting';
import type { Settings } from '../common/settings';
import type { TenantsProps } from './props';

const AMOUNT = 'a whole number without a unit, such as 40000 for that many MiB';
const amount = z.number(AMOUNT).check(z.refine((n) => Number.isInteger(n) && n >= 0 && n < 2 ** 31, AMOUNT));

const allOptional = section({
  namespaceSelector: { is: labelSelector },
  mode: { is: z.enum(['deny', 'warn', 'audit']), default: 'deny' },
  quotas: { is: z.record(is.dnsLabel, z.record(is.someText, amount)), default: {} },
  refuseEnvFrom: { is: is.boolean, default: false },
  trustedServiceAccounts: { is: z.array(z.strictObject({ name: is.objectName, namespace: is.dnsLabel })), default: [] },
} satisfies Settings<TenantsProps>);

/** resolve.ts asks for the selector, and says what to write. */
export const tenantSettings = { ...allOptional, is: allOptional.is as is.Schema<TenantsProps> };
