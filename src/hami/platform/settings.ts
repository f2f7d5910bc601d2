import * as z from 'zod/mini';
import * as is from '../../settings/schemas';
import { section } from '../../settings/setting';
import { NULL_IS_OFF, OPT_IN, Settings } from '../common/settings';
import type { AdmissionPoliciesProps, OpenShiftProps, SelinuxProps } from './props';

export const admissionPolicySettings = section({
  enabled: { is: is.boolean },
  mode: { is: z.enum(['deny', 'warn', 'audit']), default: 'deny' },
} satisfies Settings<AdmissionPoliciesProps>);

export const openShiftSettings = section(
  {
    enabled: { ...OPT_IN.enabled, key: '/platform.openshift' },
    sccName: { is: is.objectNameOrEmpty, default: 'hami-device-plugin', key: 'name', helm: { keepsEmpty: true } },
    createScc: { is: is.boolean, default: true, key: 'create', helm: NULL_IS_OFF },
  } satisfies Settings<OpenShiftProps>,
  { key: 'openshift.securityContextConstraints', optIn: true },
);

export const selinuxSettings = section(
  {
    ...OPT_IN,
    type: { is: is.text(/^\w+$/, 'an SELinux type such as "container_file_t"'), default: 'container_file_t' },
    level: { is: is.text(/^s\d[\w:,.-]*$/, 'an SELinux level such as "s0"'), default: 's0' },
  } satisfies Settings<SelinuxProps>,
  { optIn: true },
);
