import { Construct } from 'constructs';
import * as z from 'zod/mini';
import { KUBE_SINCE } from '../../manifest/kube-version';
import { addPolicy } from '../admission-policy';
import { quote, text } from '../cel';
import { PolicyProps } from '../types';
import { kubeMinor, mode, NAMED_PROPS, validate } from '../validate';

export const SIGNER_GROUP = 'certificates.k8s.io';
/** As in Kubernetes 1.37's code. Its release note has a shorter verb, which the code does not check. */
export const SIGNER_VERB = 'request-serviceaccounts-podcertificate-signer';

const PROPS = z.strictObject({
  ...NAMED_PROPS,
  kubeVersion: kubeMinor(KUBE_SINCE.podCertificates, 'pod certificates need').check(
    z.refine(
      (minor) => minor < KUBE_SINCE.podCertificateSignerLimit,
      `is 1.${KUBE_SINCE.podCertificateSignerLimit} or later, where the server restricts signers itself ` +
        "and this policy would also deny those that a pod's volumes name. Remove the policy, and keep the grants.",
    ),
  ),
  mode,
});

/**
 * Makes a kubelet need a PodCertificateSignerGrant for every signer, on servers that do not restrict signers
 * (Kubernetes 1.34 to 1.36). It cannot see a pod's volumes, so their signers need a grant too. Use one per cluster.
 */
export class PodCertificateSignerPolicy extends Construct {
  constructor(scope: Construct, id: string, props: PolicyProps) {
    super(scope, id);
    const [signer, account] = ['dyn(object.spec).signerName', 'dyn(object.spec).serviceAccountName'];
    const resource = `authorizer.group(${quote(SIGNER_GROUP)}).resource(${signer}.replace('/', ':'))`;
    addPolicy(this, validate('PodCertificateSignerPolicy', this, PROPS, props), {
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
