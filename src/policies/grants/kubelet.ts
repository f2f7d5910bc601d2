// Grants that let kubelets ask for credentials on behalf of their pods.
import { Construct } from 'constructs';
import * as z from 'zod/mini';
import { addGrant } from '../rbac';
import { NamedProps, Subject } from '../types';
import { DNS_NAME } from '../../manifest/syntax';
import { dnsLabel, dnsName, matching, NAMED_PROPS, nonEmpty, subject, validate } from '../validate';
import { SIGNER_GROUP, SIGNER_VERB } from './signer';

/** Which kubelets may ask, and for which accounts. */
export interface KubeletGrantProps extends NamedProps {
  /**
   * The kubelets that may ask. One kubelet is the User `system:node:NAME`.
   * @default - the Group `system:nodes`
   */
  readonly subjects?: readonly Subject[];
  /**
   * Limits the grant to accounts in this namespace.
   * @default - every namespace
   */
  readonly namespace?: string;
  /**
   * Limits the grant to accounts with these names.
   * @default - every account
   */
  readonly serviceAccountNames?: readonly string[];
}

export interface KubeletTokenAudienceGrantProps extends KubeletGrantProps {
  /** The audiences, such as `registry.example.com`. `*` is every audience. */
  readonly audiences: readonly string[];
}

export interface PodCertificateSignerGrantProps extends KubeletGrantProps {
  /** The signers, such as `example.com/workload`. */
  readonly signerNames: readonly string[];
}

const KUBELET_GRANT = z.strictObject({
  ...NAMED_PROPS,
  subjects: z._default(nonEmpty(subject, 'Name a kubelet, or leave it out for all.'), [
    { kind: 'Group', name: 'system:nodes' },
  ]),
  namespace: z.optional(dnsLabel),
  // RBAC reads an empty list as "all", which is hardly what an empty list here would mean.
  serviceAccountNames: z.optional(nonEmpty(dnsName(), 'Name an account, or leave it out for all.')),
});

const AUDIENCE_PROPS = z.extend(KUBELET_GRANT, {
  audiences: nonEmpty(
    matching('\\*|[^*\\s]+', 'one whole audience, or "*" for all: RBAC has no patterns'),
    'Name an audience.',
  ),
});

const SIGNER_PROPS = z.extend(KUBELET_GRANT, {
  signerNames: nonEmpty(
    matching(`${DNS_NAME}/${DNS_NAME}`, 'a signer such as "example.com/workload"'),
    'Name a signer.',
  ),
});

/** Lets kubelets request tokens for audiences that no pod's spec names, as an image credential provider needs. */
export class KubeletTokenAudienceGrant extends Construct {
  constructor(scope: Construct, id: string, props: KubeletTokenAudienceGrantProps) {
    super(scope, id);
    const valid = validate('KubeletTokenAudienceGrant', this, AUDIENCE_PROPS, props);
    addGrant(this, valid, [
      {
        apiGroups: [''],
        resources: valid.audiences,
        resourceNames: valid.serviceAccountNames,
        verbs: ['request-serviceaccounts-token-audience'],
      },
    ]);
  }
}

/** Lets kubelets request pod certificates from signers. Before Kubernetes 1.37, see PodCertificateSignerPolicy. */
export class PodCertificateSignerGrant extends Construct {
  constructor(scope: Construct, id: string, props: PodCertificateSignerGrantProps) {
    super(scope, id);
    const valid = validate('PodCertificateSignerGrant', this, SIGNER_PROPS, props);
    addGrant(this, valid, [
      {
        apiGroups: [SIGNER_GROUP],
        resources: valid.signerNames.map((name) => name.replace('/', ':')),
        resourceNames: valid.serviceAccountNames,
        verbs: [SIGNER_VERB],
      },
    ]);
  }
}
