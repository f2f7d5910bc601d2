// Whatever synth accepts, the API server accepts too. RUNS and SEED in the environment widen the search.
import fc from 'fast-check';
import { outputOf } from '../../settings/support';
import type { ControlPlane } from '../harness/control-plane';
import { arbitraryValues } from './arbitrary-values';

const [RUNS, SEED] = [Number(process.env.RUNS ?? 150), Number(process.env.SEED ?? 1)];

/** The server's reason for refusing an object in a strict dry run, if it does. */
export async function refusalOf(plane: ControlPlane, object: any): Promise<string | undefined> {
  const { apiVersion, kind, metadata } = object;
  const plural = kind.toLowerCase().replace(/y$/, 'ie').replace(/ss$/, 'sse').replace(/s?$/, 's');
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
  const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${plural}`;
  const { status, body } = await plane.request('POST', `${path}?dryRun=All&fieldValidation=Strict`, object);
  // An object is validated before the server looks for another of its name.
  return status < 300 || body.reason === 'AlreadyExists' ? undefined : String(body.message ?? body).slice(0, 400);
}

export async function expectRandomValuesToApply(plane: ControlPlane): Promise<void> {
  const seen = new Set<object>();
  const refusals: string[] = [];
  let accepted = 0;
  for (const values of fc.sample(arbitraryValues, { numRuns: RUNS, seed: SEED })) {
    const { objects } = await outputOf({ ...values, kubeVersion: plane.version });
    if (objects.length > 0) accepted++;
    // Equal objects are the same instance, and most runs change only one or two.
    const fresh = objects.filter((object) => !seen.has(object) && seen.add(object));
    const refusal = (await Promise.all(fresh.map((object) => refusalOf(plane, object)))).find(Boolean);
    if (refusal) refusals.push(`${refusal}\n  for ${JSON.stringify(values).slice(0, 1000)}`);
  }
  expect(refusals).toEqual([]);
  // A generator whose values were all refused, or all valid, would show nothing.
  expect(accepted / RUNS).toBeGreaterThan(0.25);
  expect(accepted / RUNS).toBeLessThan(0.9);
}
