// Compares patched objects with the API's schema. The generated ones were checked by the compiler.
import type { Construct } from 'constructs';
import { apiObjectsOf, ManifestObject } from '../kube/objects';
import type { KubeObject } from '../manifest/object';
import { describeValue, Misfit, misfits } from '../manifest/shape';
import type { Notice } from '../settings/report';
import { didYouMean } from '../util/nearest';
import { formatPath, Path } from '../util/path';

export interface SchemaFault {
  /** Only a wrong type is an error. A newer server may know a field or a choice that the schema lacks. */
  readonly isError: boolean;
  readonly path: Path;
  readonly message: string;
}

/** Nothing for a kind that the schema does not hold, such as cert-manager's. */
export function schemaFaults(object: KubeObject): SchemaFault[] {
  // Most runs have no patches, and so never load the schema.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { API_SHAPES, API_VERSION }: typeof import('../../imports/api-shapes') = require('../../imports/api-shapes');
  const shape = API_SHAPES[`${object.apiVersion}/${object.kind}`] ?? 'any';
  return [...misfits(object, shape, { definitions: API_SHAPES })].map((misfit) => ({
    isError: misfit.fault === 'type',
    path: misfit.path,
    message: `${formatPath(misfit.path)} of ${object.kind}/${object.metadata.name} ${describe(misfit, API_VERSION)}`,
  }));
}

function describe(misfit: Misfit, version: string): string {
  const value = describeValue(misfit.value);
  switch (misfit.fault) {
    case 'type':
      return `is ${value}, which the API server refuses. Give ${misfit.wanted}.`;
    case 'choice':
      return `is ${value}, which Kubernetes ${version} refuses. Give ${misfit.wanted}.`;
    case 'missing':
      return 'is missing, and the API marks it as required. Add it.';
    case 'unknown':
      return `is no field in Kubernetes ${version}, which refuses or drops it. ${didYouMean(String(misfit.path.at(-1)), misfit.known) ?? 'Check its spelling and its place.'}`;
  }
}

/** Checks, when the App is synthesised, the objects that have been given an `addJsonPatch` since this call. */
export function checkLaterPatches(scope: Construct, warn: (notice: Notice) => void): void {
  const objects = apiObjectsOf(scope).filter((object): object is ManifestObject => 'patchCount' in object);
  const before = new Map(objects.map((object) => [object, object.patchCount]));
  const told = new Set<string>();
  const validate = (): string[] => {
    const patched = objects.filter((object) => object.patchCount !== before.get(object));
    const faults = patched.flatMap((object) => schemaFaults(object.toJson() as KubeObject));
    for (const { isError, message } of faults) {
      if (!isError && !told.has(message))
        warn({ severity: 'warning', id: 'patched-field', subject: 'addJsonPatch', message });
      told.add(message);
    }
    return faults.filter(({ isError }) => isError).map(({ message }) => message);
  };
  scope.node.addValidation({ validate });
}
