import type { ObjectIndex } from '../../manifest/object-index';
import type { Container } from '../../manifest/workload';
import type { SecretKey } from '../links/certificates';
import { fileAt } from '../links/files';

/** Where the certificate that an extender serves comes from. */
export function servedCertificate(index: ObjectIndex, extender: Container): SecretKey | undefined {
  const path = extender.flag('cert_file')?.value;
  const file = path ? fileAt(index, extender, path) : undefined;
  if (!file || !('source' in file) || file.source.kind !== 'Secret') return undefined;
  return { secret: file.source, key: file.state === 'key' ? file.key : 'tls.crt' };
}
