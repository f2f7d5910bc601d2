import { Effect, given, ofObject, Output, Reader } from '../effect';

const SELECTOR = { matchLabels: { tenant: 'yes' } };
const policyText =
  (name: string): Reader =>
  (output: Output) =>
    JSON.stringify(output.find('ValidatingAdmissionPolicy', name).spec);

export const EFFECTS: Effect[] = [
  [
    'tenants.namespaceSelector',
    SELECTOR,
    ofObject('ValidatingAdmissionPolicy', 'hami-tenant-pods', 'spec.matchConstraints.namespaceSelector.matchLabels'),
    { tenant: 'yes' },
  ],
  ...given({ 'tenants.namespaceSelector': SELECTOR }, [
    [
      'tenants.mode',
      'warn',
      ofObject('ValidatingAdmissionPolicyBinding', 'hami-tenant-pods', 'spec.validationActions'),
      ['Warn'],
    ],
    [
      'tenants.quotas',
      { vision: { 'nvidia.com/gpumem': 40000 } },
      ofObject('ResourceQuota', 'hami-vision', 'spec.hard'),
      { 'limits.nvidia.com/gpumem': '40000' },
    ],
    ['tenants.refuseEnvFrom', true, policyText('hami-tenant-pods'), /c\.envFrom/],
    [
      'tenants.trustedServiceAccounts',
      [{ name: 'dcu-plugin', namespace: 'hygon' }],
      policyText('hami-tenant-metadata'),
      /'system:serviceaccount:hygon:dcu-plugin'/,
    ],
  ]),
];
