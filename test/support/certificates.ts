import { randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import { generate } from 'selfsigned';

export interface Issued {
  cert: string;
  key: string;
}

const DAY = 86_400_000;

/** A CA, or with `by` a leaf for these hosts. */
export async function issue({ by, hosts = [], days = 365 }: { by?: Issued; hosts?: string[]; days?: number } = {}) {
  const altNames = hosts.map((host) =>
    isIP(host) ? { type: 7 as const, ip: host } : { type: 2 as const, value: host },
  );
  const { cert, private: key } = await generate([{ name: 'commonName', value: randomUUID() }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notAfterDate: new Date(Date.now() + days * DAY),
    extensions: [by ? { name: 'subjectAltName', altNames } : { name: 'basicConstraints', cA: true, critical: true }],
    ca: by,
  });
  return { cert, key };
}
