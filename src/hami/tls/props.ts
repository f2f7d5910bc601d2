import type { Resources } from '../../settings/kubernetes-types';
import type { ImageProps, PodProps } from '../common/props';

/** Where the scheduler's serving certificate comes from. */
export type TlsProps = CertgenTlsProps | CertManagerTlsProps | SecretTlsProps;

/** Two Jobs make a certificate in the cluster, and give its CA to the webhook. Their image gets no more fixes. */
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
