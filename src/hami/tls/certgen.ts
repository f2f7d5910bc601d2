import type { ApiObjectProps } from 'cdk8s';
import * as k8s from '../../../imports/k8s';
import { ManifestObject } from '../../kube/objects';
import type { CertgenTls } from './resolve';
import type { HamiService } from '../members';
import { sha256 } from '../common/config-file';
import { confineController } from '../common/confinement';
import type { Objects } from '../common/objects';
import { container, podTemplate, RESTRICTED_CONTAINER, restrictedPod } from '../common/pod';
import { allow, Identity } from '../common/rbac';
import { flags } from '../common/text';
import { onlyCaBundle, onlyItsSecret } from './confinement';
import type { Installation } from './needs';

const HASH_LENGTH = 8;
/** A Job's name becomes a label of its pods. */
const MAX_NAME_LENGTH = 63;

/** Argo CD runs the Jobs at each sync and does not keep them. Flux and kubectl leave a finished Job in place. */
const RUN_AT_EACH_SYNC = {
  'argocd.argoproj.io/hook': 'Sync',
  'argocd.argoproj.io/hook-delete-policy': 'BeforeHookCreation,HookSucceeded',
  // An overlay that changes a Job, such as kustomize's `images`, does not change its name. Flux then replaces it.
  'kustomize.toolkit.fluxcd.io/force': 'enabled',
};

/** A Job cannot be changed, so its name ends in a hash of its finished spec: another spec is another Job. */
class HashNamedJob extends ManifestObject {
  override toJson(): ApiObjectProps {
    const json = super.toJson();
    const stem = String(json.metadata?.name).slice(0, MAX_NAME_LENGTH - HASH_LENGTH - 1);
    const name = `${stem}-${sha256(JSON.stringify(json['spec'] ?? {})).slice(0, HASH_LENGTH)}`;
    return { ...json, metadata: { ...json.metadata, name } };
  }
}

/** One Job makes the certificate if its Secret is missing. Another gives the CA to the webhook. */
export function addCertgen(objects: Objects<Installation>, tls: CertgenTls, service: HamiService): void {
  const { names, namespace, webhook } = objects.installation;
  const identity = new Identity(objects, { name: names.certgen, existing: false });
  const policies = [onlyItsSecret(namespace, tls.secretName), ...(webhook ? [onlyCaBundle(names.webhook)] : [])];
  confineController(objects, identity, names.certgen, policies);
  const addJob = (task: string, options: Parameters<typeof flags>[0]): void => {
    const args = [task, ...flags({ ...options, '--namespace': namespace, '--secret-name': tls.secretName })];
    const template = podTemplate(
      objects,
      identity,
      tls.pod,
      {},
      {
        restartPolicy: 'OnFailure',
        affinity: { nodeAffinity: objects.installation.platform.awayFromAgents },
        securityContext: restrictedPod(tls.runAsUser),
        containers: [container(tls.container, { name: task, args, securityContext: RESTRICTED_CONTAINER })],
      },
    );
    // Both may start at once, and the second fails until the first is done.
    const spec = { backoffLimit: 20, template };
    objects.add(
      k8s.KubeJob,
      { name: `${names.certgen}-${task}`, annotations: RUN_AT_EACH_SYNC },
      { spec },
      HashNamedJob,
    );
  };

  // RBAC cannot narrow a create by name.
  identity.grantIn(namespace, names.certgen, [allow('secrets', ['get'], tls.secretName), allow('secrets', ['create'])]);
  const hosts = [service.host, '127.0.0.1', ...tls.extraHosts];
  addJob('create', { '--cert-name': 'tls.crt', '--key-name': 'tls.key', '--host': hosts.join(',') });
  if (!webhook) return;
  identity.grantClusterWide(names.certgen, [
    allow('mutatingwebhookconfigurations.admissionregistration.k8s.io', ['get', 'update'], names.webhook),
  ]);
  addJob('patch', { '--webhook-name': names.webhook, '--patch-validating': false });
}
