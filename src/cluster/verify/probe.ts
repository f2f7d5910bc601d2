import { formatSelector, labelSelector } from '../../manifest/selector';
import type { Resource } from '../../manifest/resource';
import type { Workload } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import { ForbiddenError } from '../errors';
import { Check, CheckId, notTried, Verdict } from './report';
import { listLive, Snapshot } from './snapshot';

/** Runs one probe. If it meets a permission that the caller lacks, it was not tried. */
export async function probe(id: CheckId, run: () => Verdict | Promise<Verdict>): Promise<Check> {
  try {
    return { id, ...(await run()) };
  } catch (error) {
    if (error instanceof ForbiddenError) return { id, ...notTried(`You may not ${error.action}.`) };
    throw error;
  }
}

const podLists = memoize((snapshot: Snapshot) =>
  memoize(({ resource, namespace }: Workload) =>
    listLive(snapshot, 'Pod', namespace, formatSelector(labelSelector(resource.get('spec', 'selector')))),
  ),
);

/** Listed once, since several probes ask and a plugin has a pod on every GPU node. */
export function podsOf(snapshot: Snapshot, workload: Workload): Promise<Resource[]> {
  return podLists(snapshot)(workload);
}
