import type { LabelSelector, Resources } from '../../settings/kubernetes-types';
import type { ImageProps, OptOut, PodProps } from './workload';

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

/** Where the scheduler's serving certificate comes from. */
export type TlsProps = CertgenTlsProps | CertManagerTlsProps | SecretTlsProps;

/** Two Jobs make a certificate in the cluster, and give its CA to the webhook. */
export interface CertgenTlsProps extends PodProps {
  /** Selects this source. */
  readonly source: 'certgen';
  /** The Jobs' image. */
  readonly image?: ImageProps;
  /**
   * The Jobs' requests and limits.
   * @default {}
   */
  readonly resources?: Resources;
  /**
   * The Jobs' user. They never run as root: 0 leaves the choice to the image.
   * @default - 2000; none on OpenShift
   */
  readonly runAsUser?: number;
}

/** cert-manager issues the certificate, and injects its CA. */
export interface CertManagerTlsProps {
  /** Selects this source. */
  readonly source: 'cert-manager';
  /**
   * Your own issuer. It must write `ca.crt`.
   * @default - a generated CA that lasts ten years
   */
  readonly issuerRef?: { readonly name: string; readonly kind?: string; readonly group?: string };
}

/** A Secret that you make, with `tls.crt` and `tls.key`. */
export interface SecretTlsProps {
  /** Selects this source. */
  readonly source: 'secret';
  /** The name of an existing Secret in the install's namespace, with `tls.crt` and `tls.key`. */
  readonly secretName: string;
  /**
   * The certificate of the CA that signed it, as PEM or as base64 of PEM.
   * @default - none; the webhook needs one
   */
  readonly caBundle?: string;
  /**
   * The Secret's key that holds the CA, for NUMA refit.
   * @default "ca.crt"
   */
  readonly caKey?: 'ca.crt' | 'ca';
}

export interface AdmissionPoliciesProps {
  /**
   * Whether policies confine the plugins to their own node.
   * @default - true from Kubernetes 1.30
   */
  readonly enabled?: boolean;
  /**
   * What happens to a write that breaks them.
   * @default "deny"
   */
  readonly mode?: 'deny' | 'warn' | 'audit';
}
