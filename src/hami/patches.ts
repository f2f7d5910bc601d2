import { JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { applyOperation, escapePathComponent, JsonPatchError, Operation } from 'fast-json-patch';
import { formatBytes, jsonBytes, LIMITS } from '../manifest/limits';
import { hasIdentity, KubeObject } from '../manifest/object';
import { near } from '../util/nearest';
import type { Path } from '../util/path';
import { schemaFaults } from './patched-objects';
import type { Patch, PatchOperation } from './props';
import { apiObjectsOf } from '../kube/objects';
import type { HamiReport } from './context';

const CAUSES: Readonly<Record<string, string>> = {
  OPERATION_PATH_UNRESOLVABLE: 'has nothing at this path',
  OPERATION_PATH_CANNOT_ADD: 'has no parent for this path. Add the parent first',
  OPERATION_FROM_UNRESOLVABLE: 'has nothing at the path "from"',
  OPERATION_PATH_ILLEGAL_ARRAY_INDEX: 'has a list on this path, which takes a number or "-"',
  OPERATION_VALUE_OUT_OF_BOUNDS: 'has a shorter list on this path',
  TEST_OPERATION_FAILED: 'has another value at this path',
};

/** As deep as a values file may be nested. */
const MAX_DEPTH = 100;

interface Patched {
  readonly json: KubeObject;
  /** The operations that made it, each with its place in the props. */
  readonly operations: { readonly pointer: string; readonly place: Path }[];
}

/** Tries each patch before it is attached, because cdk8s would skip a wrong path in silence, or fail without naming it. */
export function applyPatches(scope: Construct, patches: readonly Patch[], report: HamiReport): void {
  const objects = new Map(apiObjectsOf(scope).map((object) => [`${object.kind}/${object.name}`, object]));
  const patched = new Map<string, Patched>();
  patches.forEach(({ target, patch }, patchIndex) => {
    const key = `${target.kind}/${target.name}`;
    const object = objects.get(key);
    if (object === undefined) {
      return report.error(
        ['patches', patchIndex, 'target'],
        `No ${key} is generated. ${otherTargets(target, [...objects.keys()])}`,
      );
    }
    const { json, operations }: Patched = patched.get(key) ?? { json: object.toJson(), operations: [] };
    for (const [index, operation] of patch.entries()) {
      const place = ['patches', patchIndex, 'patch', index];
      const cause = failureOf(json, structuredClone(operation) as Operation);
      if (cause) {
        patched.delete(key);
        const message = `Cannot ${operation.op} ${operation.path}: ${key} ${cause}. Synthesise without the patch to see the object.`;
        return report.error(place, message);
      }
      object.addJsonPatch(toJsonPatch(operation));
      operations.push({ pointer: operation.path, place });
    }
    patched.set(key, { json, operations });
  });
  for (const one of patched.values()) reportSchemaFaults(one, report);
}

function otherTargets({ kind, name }: Patch['target'], keys: readonly string[]): string {
  const ofKind = keys.filter((key) => key.startsWith(`${kind}/`));
  const meant = ofKind.length === 1 ? ofKind[0] : near(`${kind}/${name}`, ofKind.length > 0 ? ofKind : keys);
  return meant ? `Did you mean ${meant}?` : `There is ${ofKind.join(', ') || `no ${kind}`}.`;
}

/** Only the result counts, since one operation may put right what another left. The last that wrote there is blamed. */
function reportSchemaFaults({ json, operations }: Patched, report: HamiReport): void {
  for (const { isError, path, message } of schemaFaults(json)) {
    const steps = path.map((step) => escapePathComponent(String(step)));
    const touches = ({ pointer }: { pointer: string }): boolean =>
      pointer
        .split('/')
        .slice(1)
        .every((step, depth) => step === '-' || step === (steps[depth] ?? step));
    const place = (operations.findLast(touches) ?? operations.at(-1))?.place ?? ['patches'];
    if (isError) report.error(place, message);
    else report.warn('patched-field', place, message);
  }
}

function toJsonPatch({ op, path, from = '', value }: PatchOperation): JsonPatch {
  if (op === 'remove') return JsonPatch.remove(path);
  return op === 'move' || op === 'copy' ? JsonPatch[op](from, path) : JsonPatch[op](path, value);
}

function failureOf(json: unknown, operation: Operation): string | undefined {
  try {
    applyOperation(json, operation, true);
  } catch (error) {
    return (error instanceof JsonPatchError && CAUSES[error.name]) || 'has no such path';
  }
  // These can multiply an object, or nest it without bound. The others add no more than the patch itself holds.
  if (operation.op === 'copy' || operation.op === 'move') {
    if (jsonBytes(json) > LIMITS.request)
      return `would be over ${formatBytes(LIMITS.request)}, which no API server takes`;
    if (depthOf(json) > MAX_DEPTH) return `would be nested past ${MAX_DEPTH} levels`;
  }
  return hasIdentity(json) ? undefined : 'would be left without an apiVersion, a kind or a name';
}

function depthOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  return 1 + Object.values(value).reduce<number>((deepest, child) => Math.max(deepest, depthOf(child)), 0);
}
