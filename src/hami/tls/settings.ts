import * as z from 'zod/mini';
import * as is from '../../settings/schemas';
import { object, Schema } from '../../settings/schemas';
import { AnyRows, Setting } from '../../settings/setting';
import { containerRows, image, podRows, Settings } from '../common/settings';
import type { CertgenTlsProps, CertManagerTlsProps, SecretTlsProps, TlsProps } from './props';

type SourceSettings<Props> = Settings<Omit<Props, 'source'>>;

const certgen = {
  ...podRows,
  image: { ...image, key: 'imageNew' },
  resources: containerRows.resources,
  runAsUser: { is: is.integer(0), default: 2000 },
} satisfies SourceSettings<CertgenTlsProps>;

const certManager = {
  issuerRef: {
    is: object<NonNullable<CertManagerTlsProps['issuerRef']>>(
      { name: is.objectName, kind: is.someText, group: is.objectName },
      ['name'],
    ),
    key: '/scheduler.certManager.issuerRef',
  },
} satisfies SourceSettings<CertManagerTlsProps>;

const secret = {
  secretName: { is: is.objectName, key: '/scheduler.tls.existingSecret' },
  caBundle: { is: is.anyText, key: '/scheduler.tls.caBundle' },
  caKey: { is: z.enum(['ca.crt', 'ca']), default: 'ca.crt', key: '/scheduler.tls.caKey' },
} satisfies SourceSettings<SecretTlsProps>;

function source(name: TlsProps['source'], rows: AnyRows, required?: string): z.ZodMiniObject {
  const fields = Object.entries(rows).map(([prop, row]) => [prop, prop === required ? row.is : z.optional(row.is)]);
  return z.strictObject({ source: z.literal(name), ...Object.fromEntries(fields) });
}

/** One of three shapes, so its schema takes only the rows of the chosen source. */
export const tlsSettings = {
  is: z.discriminatedUnion(
    'source',
    [source('certgen', certgen), source('cert-manager', certManager), source('secret', secret, 'secretName')],
    'an object whose source is "certgen", "cert-manager" or "secret"',
  ) as Schema as Schema<TlsProps>,
  key: 'scheduler.patch',
  rows: {
    source: { is: z.enum(['certgen', 'cert-manager', 'secret']), default: 'certgen', key: null },
    ...certgen,
    ...certManager,
    ...secret,
  },
} satisfies Setting<TlsProps>;
