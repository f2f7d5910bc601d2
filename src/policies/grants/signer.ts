import { Construct } from 'constructs';
import { KUBE_SINCE } from '../../manifest/kube-version';
import { rule } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { validProps } from '../../settings/validate';
import { addPolicy } from '../admission-policy';
import { quote, text } from '../cel';
import { policyFields, ValidPolicyProps } from '../schemas';
import { PolicyProps } from '../types';

export const SIGNER_GROUP = 'certificates.k8s.io';
/** As in Kubernetes 1.37's code. Its release note has a shorter verb, which the code does not check. */
export const SIGNER_VERB = 'request-serviceaccounts-podcertificate-signer';

const fields = policyFields(KUBE_SINCE.podCertificates, 'pod certificates need');
const kubeVersion = rule(
  fields.kubeVersion,
  (minor) => minor < KUBE_SINCE.podCertificateSignerLimit,
  `From Kubernetes 1.${KUBE_SINCE.podCertificateSignerLimit} the server restricts signers itself, ` +
    "and this policy would also deny those that a pod's volumes name. Remove the policy, and keep the grants.",
);
const PROPS = is.object<ValidPolicyProps>({ ...fields, kubeVersion }, ['name', 'kubeVersion']);

/**
 * Makes a kubelet need a PodCertificateSignerGrant for every signer, on servers that do not restrict signers
 * (Kubernetes 1.34 to 1.36). It cannot see a pod's volumes, so their signers need a grant too. Use one per cluster.
 */
export class PodCertificateSignerPolicy extends Construct {
  constructor(scope: Construct, id: string, props: PolicyProps) {
    super(scope, id);
    const [signer, account] = ['dyn(object.spec).signerName', 'dyn(object.spec).serviceAccountName'];
    const resource = `authorizer.group(${quote(SIGNER_GROUP)}).resource(${signer}.replace('/', ':'))`;
    addPolicy(this, validProps('PodCertificateSignerPolicy', this, PROPS, props), {
      suffix: 'granted-signers',
      requests: [{ groups: [SIGNER_GROUP], resources: ['podcertificaterequests'], operations: ['CREATE'] }],
      conditions: { 'is-a-kubelet': "has(request.userInfo.groups) && 'system:nodes' in request.userInfo.groups" },
      checks: [
        {
          holds: `${resource}.namespace(request.namespace).name(${account}).check(${quote(SIGNER_VERB)}).allowed()`,
          attempt: text`ask the signer ${signer} for a certificate of the account ${'request.namespace'}/${account}`,
          remedy: 'If its pods need this, add a PodCertificateSignerGrant.',
        },
      ],
    });
  }
}
