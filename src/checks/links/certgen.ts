import { ObjectIndex } from '../../manifest/object-index';
import type { ObjectRef } from '../../manifest/resource';
import { Container, workloadsOf } from '../../manifest/workload';
import { append, memoize } from '../../util/maps';

/** kube-webhook-certgen makes a certificate with `create`, and puts its CA into webhook configurations with `patch`. */
export type CertgenCommand = 'create' | 'patch';

export function certgenCommand(container: Container): CertgenCommand | undefined {
  if (!container.flag('secret-name')) return undefined;
  if (container.runs('create') && container.flag('host')) return 'create';
  return container.runs('patch') && container.flag('webhook-name') ? 'patch' : undefined;
}

const allCertgens = memoize((index: ObjectIndex) =>
  workloadsOf(index).flatMap(({ containers }) => containers.filter(certgenCommand)),
);

export function certgensOf(index: ObjectIndex, ...commands: readonly CertgenCommand[]): Container[] {
  return commands.flatMap((command) => allCertgens(index).filter((each) => certgenCommand(each) === command));
}

/** The Secret that a certgen container writes or reads. */
export function certgenSecret(certgen: Container): ObjectRef | undefined {
  const name = certgen.flag('secret-name')?.value;
  return name ? { kind: 'Secret', name, namespace: certgen.flag('namespace')?.value || undefined } : undefined;
}

export function certgenKey(certgen: Container, part: 'ca' | 'cert' | 'key'): string {
  return certgen.flag(`${part}-name`)?.value ?? part;
}

/** The kinds of webhook configuration that a certgen `patch` writes to. Both, unless its flags say otherwise. */
export function patchedKinds(
  certgen: Container,
): ('MutatingWebhookConfiguration' | 'ValidatingWebhookConfiguration')[] {
  return (['Mutating', 'Validating'] as const)
    .filter((type) => certgen.booleanFlag(`patch-${type.toLowerCase()}`) ?? true)
    .map((type) => `${type}WebhookConfiguration` as const);
}

/** The `patch` containers, by the name of the configuration that they write to. */
export const certgenPatchesOf = memoize((index: ObjectIndex) => {
  const byWebhook = new Map<string | undefined, Container[]>();
  for (const certgen of certgensOf(index, 'patch')) append(byWebhook, certgen.flag('webhook-name')?.value, certgen);
  return byWebhook;
});
