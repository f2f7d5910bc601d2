import { JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { applyOperation, JsonPatchError, Operation } from 'fast-json-patch';
import { hasIdentity } from '../manifest/object';
import { nearest } from '../util/nearest';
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

/** Tries each patch before it is attached, because cdk8s would skip a wrong path in silence, or fail without naming it. */
export function applyPatches(scope: Construct, patches: readonly Patch[], report: HamiReport): void {
  const objects = new Map(apiObjectsOf(scope).map((object) => [`${object.kind}/${object.name}`, object]));
  patches.forEach(({ target, patch }, patchIndex) => {
    const key = `${target.kind}/${target.name}`;
    const object = objects.get(key);
    if (object === undefined) {
      return report.error(
        ['patches', patchIndex, 'target'],
        `No ${key} is generated. Did you mean ${nearest(key, objects.keys())}?`,
      );
    }
    const json: unknown = object.toJson();
    for (const [index, operation] of patch.entries()) {
      const cause = failureOf(json, structuredClone(operation) as Operation);
      if (cause) {
        const message = `Cannot ${operation.op} ${operation.path}: ${key} ${cause}. Synthesise without the patch to see the object.`;
        return report.error(['patches', patchIndex, 'patch', index], message);
      }
      object.addJsonPatch(toJsonPatch(operation));
    }
  });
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
  return hasIdentity(json) ? undefined : 'would be left without an apiVersion, a kind or a name';
}
