import type { Field } from '../../../manifest/field';
import { formatBytes, jsonBytes, jsonBytesAtMost, LIMITS } from '../../../manifest/limits';
import type { Resource } from '../../../manifest/resource';
import { workloadsOf } from '../../../manifest/workload';
import type { Problem, Rule } from '../../rule';

/** Not even twice this is too much for the annotations. */
const BELOW_EVERY_LIMIT = Math.min(LIMITS.celCodePoints, LIMITS.annotations / 2);

export const sizeLimit: Rule = {
  id: 'size-limit',
  topic: 'Input',
  summary: 'An object, its data, its annotations or a CEL expression is larger than Kubernetes allows',
  why: 'The limits are 1 MiB for the data of a ConfigMap or Secret, 256 KiB for annotations, 100,000 code points for a CEL expression and 3 MiB for a request. etcd stores 1.5 MiB by default. Client-side apply copies the whole object into an annotation.',
  severities: {
    error: 'when the API server refuses the object',
    warning: "when only server-side apply can write it, or it is over etcd's default",
  },
  fix: 'Make it smaller, or split it.',
  *check(index) {
    for (const resource of index.resources) {
      if (jsonBytesAtMost(resource.root.value) <= BELOW_EVERY_LIMIT) continue;
      const problems = [...dataSize(resource), ...annotationsSize(resource.root), ...expressionLengths(resource)];
      yield* problems.length > 0 ? problems : objectSize(resource);
    }
    for (const { resource, template } of workloadsOf(index)) {
      if (resource.kind !== 'Pod') yield* annotationsSize(template);
    }
  },
};

function bytesOf(strings: Iterable<string>, encoding: BufferEncoding = 'utf8'): number {
  return [...strings].reduce((sum, one) => sum + Buffer.byteLength(one, encoding), 0);
}

function over(at: Field, what: string, bytes: number, limit: number): Problem[] {
  const message = `${what} ${formatBytes(bytes)}, and the API server takes at most ${formatBytes(limit)}.`;
  return bytes > limit ? [{ severity: 'error', at, message }] : [];
}

function dataSize(resource: Resource): Problem[] {
  if (!resource.isKnown || !['ConfigMap', 'Secret'].includes(resource.kind)) return [];
  const [plain, encoded] = resource.kind === 'Secret' ? ['stringData', 'data'] : ['data', 'binaryData'];
  const bytes =
    bytesOf(resource.get(plain).textMap.values()) + bytesOf(resource.get(encoded).textMap.values(), 'base64');
  return over(resource.get('data'), `The data of ${resource} is`, bytes, LIMITS.data);
}

function annotationsSize(holder: Field): Problem[] {
  const at = holder.get('metadata', 'annotations');
  if (!at.exists) return [];
  return over(at, `The annotations in ${holder.owner} are`, bytesOf([...at.textMap].flat()), LIMITS.annotations);
}

function* expressionLengths(resource: Resource): Iterable<Problem> {
  if (resource.group !== 'admissionregistration.k8s.io') return;
  const owners = [resource.get('spec'), ...resource.get('webhooks').items];
  const entries = owners.flatMap((owner) =>
    ['matchConditions', 'validations', 'variables'].flatMap((key) => owner.get(key).items),
  );
  for (const at of entries.flatMap((entry) => [entry.get('expression'), entry.get('messageExpression')])) {
    const expression = at.text ?? '';
    // A string never has more code points than UTF-16 units, which are cheaper to count.
    const length = expression.length > LIMITS.celCodePoints ? [...expression].length : 0;
    if (length <= LIMITS.celCodePoints) continue;
    const message = `A CEL expression of ${resource} has ${length} code points, and the API server compiles at most ${LIMITS.celCodePoints}.`;
    yield { severity: 'error', at, message, remedy: 'Shorten the lists that it is made from, or split it.' };
  }
}

function objectSize(resource: Resource): Problem[] {
  // An object that was read from a cluster has been stored.
  if (resource.get('metadata', 'uid').exists) return [];
  const [at, bytes] = [resource.root, jsonBytes(resource.root.value)];
  const size = `${resource} is ${formatBytes(bytes)}`;
  if (bytes > LIMITS.request) return over(at, `${resource} is`, bytes, LIMITS.request);
  if (bytes > LIMITS.stored) {
    return [
      {
        severity: 'warning',
        at,
        message: `${size}, and etcd stores at most ${formatBytes(LIMITS.stored)} by default.`,
      },
    ];
  }
  const avoidsClientSide = /\b(ServerSideApply|Replace)=true\b/.test(
    resource.annotation('argocd.argoproj.io/sync-options').text ?? '',
  );
  // The copy stands beside the object's own annotations, which so count twice.
  const withCopy = bytes + bytesOf([...resource.get('metadata', 'annotations').textMap].flat());
  if (withCopy <= LIMITS.annotations || avoidsClientSide) return [];
  return [
    {
      severity: 'warning',
      at,
      message: `${size}. Client-side apply copies it into its annotations, which hold at most ${formatBytes(LIMITS.annotations)}, and fails.`,
      remedy: 'Apply it with `kubectl apply --server-side`, or in Argo CD with ServerSideApply=true.',
    },
  ];
}
