// Grants that let kubelets ask for credentials on behalf of their pods.
import { Construct } from 'constructs';
import { DNS_NAME, whole } from '../../manifest/syntax';
import * as is from '../../settings/schemas';
import { validProps } from '../../settings/validate';
import { addGrant } from '../rbac';
import { namedFields, subject } from '../schemas';
import { NamedProps, PlainSubject, Subject } from '../types';
import { SIGNER_GROUP, SIGNER_VERB } from './signer';

/** Which kubelets may ask, and for which ServiceAccounts. */
export interface KubeletGrantProps extends NamedProps {
  /**
   * The kubelets that may ask. One kubelet is the User `system:node:NAME`.
   * @default - the Group `system:nodes`
   */
  readonly subjects?: readonly Subject[];
  /**
   * Limits the grant to ServiceAccounts in this namespace.
   * @default - every namespace
   */
  readonly namespace?: string;
  /**
   * Limits the grant to ServiceAccounts with these names.
   * @default - every ServiceAccount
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

type Valid<Props> = Omit<Props, 'subjects'> & { readonly subjects?: readonly PlainSubject[] };

const ALL_KUBELETS: readonly PlainSubject[] = [{ kind: 'Group', name: 'system:nodes' }];

const kubeletFields = {
  ...namedFields,
  subjects: is.nonEmptyList(subject),
  namespace: is.dnsLabel,
  // RBAC reads an empty list as "all", which is hardly what an empty list here would mean.
  serviceAccountNames: is.nonEmptyList(is.objectName),
};

const audience = is.text(/^(\*|[^*\s]+)$/, 'one whole audience, or "*" for all: RBAC has no patterns');
const AUDIENCE_PROPS = is.object<Valid<KubeletTokenAudienceGrantProps>>(
  { ...kubeletFields, audiences: is.nonEmptyList(audience) },
  ['name', 'audiences'],
);

const signer = is.text(new RegExp(whole(`${DNS_NAME}/${DNS_NAME}`)), 'a signer such as "example.com/workload"');
const SIGNER_PROPS = is.object<Valid<PodCertificateSignerGrantProps>>(
  { ...kubeletFields, signerNames: is.nonEmptyList(signer) },
  ['name', 'signerNames'],
);

/** Lets kubelets request tokens for audiences that no pod's spec names, as an image credential provider needs. */
export class KubeletTokenAudienceGrant extends Construct {
  constructor(scope: Construct, id: string, props: KubeletTokenAudienceGrantProps) {
    super(scope, id);
    const valid = validProps('KubeletTokenAudienceGrant', this, AUDIENCE_PROPS, props);
    addGrant(this, { ...valid, subjects: valid.subjects ?? ALL_KUBELETS }, [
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
    const valid = validProps('PodCertificateSignerGrant', this, SIGNER_PROPS, props);
    addGrant(this, { ...valid, subjects: valid.subjects ?? ALL_KUBELETS }, [
      {
        apiGroups: [SIGNER_GROUP],
        resources: valid.signerNames.map((name) => name.replace('/', ':')),
        resourceNames: valid.serviceAccountNames,
        verbs: [SIGNER_VERB],
      },
    ]);
  }
}
