import type { KubeObject } from '../../manifest/object';
import type { Names } from '../../hami/names';

const BEFORE = 'pre-install,pre-upgrade,pre-rollback';
const AFTER = 'post-install,post-upgrade,post-rollback';

/**
 * Makes the certificate Jobs and their rights into hooks. The certificate must exist before Helm waits for the
 * scheduler, and the CA can be patched in only after the webhook exists.
 */
export function asHookIfCertgen(object: KubeObject, names: Names): KubeObject {
  const { name, annotations = {} } = object.metadata;
  const isJob = object.kind === 'Job';
  const isRight = name === names.certgen && /^(ServiceAccount|(Cluster)?Role(Binding)?)$/.test(object.kind);
  // A policy names the Secret, so one left from the last release could deny the new Job.
  const isPolicy = name.startsWith(`${names.certgen}-`) && object.kind.startsWith('ValidatingAdmissionPolicy');
  if (!isJob && !isRight && !isPolicy) return object;

  const { spec } = object as { spec?: { template: { spec: { containers: { name: string }[] } } } };
  const task =
    isJob && spec?.template.spec.containers.some((container) => container.name === 'create') ? 'create' : 'patch';
  // Argo CD ignores all of a chart's Helm hooks if it finds one of its own.
  const kept = Object.entries(annotations).filter(([key]) => !key.startsWith('argocd.argoproj.io/hook'));
  const hook = {
    'helm.sh/hook': isJob ? (task === 'create' ? BEFORE : AFTER) : `${BEFORE},${AFTER}`,
    'helm.sh/hook-weight': isJob ? '0' : '-1',
    'helm.sh/hook-delete-policy': 'before-hook-creation,hook-succeeded',
  };
  // Helm replaces a hook each time, so the name needs no hash.
  const stableName = isJob ? `${names.certgen}-${task}` : name;
  return {
    ...object,
    metadata: { ...object.metadata, name: stableName, annotations: { ...Object.fromEntries(kept), ...hook } },
  };
}
