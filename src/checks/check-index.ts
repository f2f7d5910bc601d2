import type { Field } from '../manifest/field';
import { FindExternal, ObjectIndex } from '../manifest/object-index';
import type { ObjectRef, Resource } from '../manifest/resource';
import type { Labels } from '../manifest/selector';
import type { Workload } from '../manifest/workload';

/**
 * What a pack knows about the programs that containers run. The links and the generic rules ask here, and so need no
 * knowledge of any product. A broken link in what the pack owns cannot work, so it is an error and not a warning.
 */
export interface Programs {
  /** Whether a workload runs one of the product's own programs, whose ports the pack's rules check. */
  runIn(workload: Workload): boolean;
  /** Whether a workload is part of the product. That includes its helpers, such as a Job that makes its certificate. */
  ownsWorkload(index: CheckIndex, workload: Workload): boolean;
  /** Whether the product is called through this Service. */
  ownsService(index: CheckIndex, service: Resource): boolean;
  /** Whether this entry of a webhook configuration calls the product, or is meant to. */
  ownsWebhook(index: CheckIndex, entry: Field): boolean;
  /** Whether one of the product's programs in this workload opens the port. */
  listensOn(workload: Workload, port: number): boolean;
  /** The Secret with the certificate that a workload serves. The pack's rules report it when it is missing. */
  servedSecret(index: CheckIndex, workload: Workload): ObjectRef | undefined;
  /** The sets of labels that a workload's running pods have. The first is that of the pod that does the work. */
  runningLabels(workload: Workload): [Labels, ...Labels[]];
  /** The labels that the programs set at run time, each with the fix for a pod that does not get it. */
  readonly runTimeLabels: ReadonlyMap<string, string>;
}

/** The objects under check, with what is known about their programs. `indexObjects` makes one. */
export class CheckIndex extends ObjectIndex {
  constructor(
    objects: readonly unknown[],
    readonly programs: Programs,
    findExternal?: FindExternal,
  ) {
    super(objects, findExternal);
  }
}
