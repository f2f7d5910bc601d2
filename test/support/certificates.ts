import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { scratch } from './command';

export interface Issued {
  cert: string;
  key: string;
  certFile: string;
  keyFile: string;
}

/** A certificate from openssl: a CA, or with `by` a leaf for these hosts. */
export function issue({ by, hosts = [], days = 365 }: { by?: Issued; hosts?: string[]; days?: number } = {}): Issued {
  const names = hosts.map((host) => `${isIP(host) ? 'IP' : 'DNS'}:${host}`).join(',');
  const extensions = by ? `subjectAltName=${names}` : 'basicConstraints=critical,CA:true';
  const folder = scratch({ config: `[req]\ndistinguished_name=dn\n[dn]\n[extensions]\n${extensions}\n` });
  const [certFile, keyFile] = [join(folder, 'crt'), join(folder, 'key')];
  const openssl = (line: string, ...rest: string[]) =>
    execFileSync('openssl', [...line.split(' '), ...rest], { cwd: folder, stdio: 'pipe' });
  openssl('ecparam -genkey -name prime256v1 -noout -out key');
  openssl(`req -new -config config -key key -subj /CN=${randomUUID()} -out csr`);
  const signer = by ? ['-CA', by.certFile, '-CAkey', by.keyFile] : ['-signkey', keyFile];
  openssl(
    `x509 -req -in csr -sha256 -set_serial 1 -days ${days} -extfile config -extensions extensions -out crt`,
    ...signer,
  );
  return { certFile, keyFile, cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8') };
}
