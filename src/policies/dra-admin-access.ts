import { Construct } from 'constructs';
import * as z from 'zod/mini';
import { KUBE_SINCE } from '../manifest/kube-version';
import * as is from '../settings/schemas';
import { validProps } from '../settings/validate';
import { addPolicy } from './admission-policy';
import { adminAccessLabel, adminClaimsPolicy, adminLabelPolicy } from './dra/admin-access';
import { policyFields, subject, ValidPolicyProps } from './schemas';
import { PlainSubject, PolicyProps, Subject } from './types';

export interface DraAdminAccessProps extends PolicyProps {
  /**
   * Who may add, change or remove the admin-access label. Nobody else can, not even a cluster administrator.
   * They need RBAC to write the namespace too.
   */
  readonly labellers: readonly Subject[];
}

const PROPS = is.object<ValidPolicyProps & { labellers: readonly PlainSubject[] }>(
  {
    ...policyFields(KUBE_SINCE.draV1alpha3, 'adminAccess needs'),
    labellers: z.array(subject, 'the subjects that may set the label, such as [{ kind: "Group", name: "admins" }]'),
  },
  ['name', 'kubeVersion', 'labellers'],
);

/** Admits `adminAccess` only in labelled namespaces, and lets only named subjects label one. Use one per cluster. */
export class DraAdminAccess extends Construct {
  /** The label that opens a namespace to `adminAccess` on this version of Kubernetes. */
  readonly namespaceLabels: Readonly<Record<string, string>>;

  constructor(scope: Construct, id: string, props: DraAdminAccessProps) {
    super(scope, id);
    const valid = validProps('DraAdminAccess', this, PROPS, props);
    const label = adminAccessLabel(valid.kubeVersion);
    this.namespaceLabels = { [label]: 'true' };
    addPolicy(this, valid, adminClaimsPolicy(label));
    addPolicy(this, valid, adminLabelPolicy(valid.labellers));
  }
}
