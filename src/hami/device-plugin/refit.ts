import type { Installation } from './needs';
import type { EnvVar } from '../../settings/kubernetes-types';
import type { HamiService } from '../members';
import { variables } from '../common/pod';
import type { Attachment } from '../common/host-paths';

const CA_FOLDER = '/etc/hami/numa-refit-ca';
const CA_FILE = 'ca.crt';

export interface RefitClient {
  readonly env: readonly EnvVar[];
  readonly attachments: readonly Attachment[];
  /** The Secret that the CA comes from, if the user makes it. */
  readonly usersSecret?: string;
}

/** What the plugin needs to call /refit: where it is, and the CA to verify it with. */
export function refitClient({ devicePlugin, scheduler, tls }: Installation, service: HamiService): RefitClient {
  if (!devicePlugin?.refit || !tls) return { env: [], attachments: [] };
  const { endpoint, caFile, caSecret = tls.secretName } = devicePlugin.refit;
  const env = variables({
    HAMI_SCHEDULER_ENDPOINT: endpoint ?? `https://${service.host}:${scheduler.service.port}`,
    HAMI_SCHEDULER_TLS_INSECURE: false,
    HAMI_SCHEDULER_CA_FILE: caFile ?? `${CA_FOLDER}/${CA_FILE}`,
  });
  if (caFile) return { env, attachments: [] };

  const name = 'numa-refit-ca';
  const isOwn = caSecret === tls.secretName;
  // Only this key: the whole Secret would put the scheduler's private key on every GPU node.
  const items = [{ key: isOwn ? tls.caKey : CA_FILE, path: CA_FILE }];
  return {
    env,
    attachments: [
      {
        volume: { name, secret: { secretName: caSecret, items } },
        mount: { name, mountPath: CA_FOLDER, readOnly: true },
      },
    ],
    usersSecret: isOwn && tls.source !== 'secret' ? undefined : caSecret,
  };
}
