import { isIP } from 'node:net';
import { unique } from '../../util/data';
import type { Installation } from './needs';
import type { StringMap } from '../../settings/kubernetes-types';
import type { CertManagerTls } from './resolve';
import type { HamiService } from '../members';
import { Certificate, Issuer } from '../common/custom-kinds';
import { madeElsewhere, Objects, unlessEmpty } from '../common/objects';

const TEN_YEARS = '87600h0m0s';

export function certificateName({ names }: Pick<Installation, 'names'>): string {
  return `${names.scheduler}-serving-cert`;
}

/** Asks cert-manager to keep a webhook configuration's caBundle current. */
export function injectCaFromCertificate(installation: Installation): StringMap {
  return { 'cert-manager.io/inject-ca-from': `${installation.namespace}/${certificateName(installation)}` };
}

export function addCertManager(objects: Objects<Installation>, tls: CertManagerTls, service: HamiService): void {
  const hosts = unique([service.host, `${service.host}.cluster.local`, ...tls.extraHosts]);
  const issuerRef = { kind: 'Issuer', ...(tls.issuerRef ?? addCertificateAuthority(objects)) };
  const spec = {
    secretName: tls.secretName,
    issuerRef,
    dnsNames: hosts.filter((host) => !isIP(host)),
    ipAddresses: unlessEmpty(hosts.filter((host) => isIP(host))),
  };
  const annotations = madeElsewhere([[issuerRef.kind, tls.issuerRef?.name]]);
  objects.add(Certificate, { name: certificateName(objects.installation), annotations }, { spec });
}

/** A self-signed leaf is its own CA, so each renewal would break the webhook until every copy of it had caught up. */
function addCertificateAuthority(objects: Objects<Installation>): { name: string } {
  const prefix = objects.installation.names.scheduler;
  const [selfSigned, authority, issuer] = [`${prefix}-selfsigned-issuer`, `${prefix}-ca`, `${prefix}-ca-issuer`];
  objects.add(Issuer, { name: selfSigned }, { spec: { selfSigned: {} } });
  objects.add(
    Certificate,
    { name: authority },
    {
      spec: {
        isCA: true,
        commonName: authority,
        secretName: authority,
        duration: TEN_YEARS,
        // With the same key, leaves stay valid when the CA is renewed.
        privateKey: { rotationPolicy: 'Never' },
        issuerRef: { kind: 'Issuer', name: selfSigned },
      },
    },
  );
  objects.add(Issuer, { name: issuer }, { spec: { ca: { secretName: authority } } });
  return { name: issuer };
}
