/** Something that keeps GPU pods from running. `diff`, `verify` and `why` describe it in the same words. */
export interface Fault {
  readonly message: string;
  readonly remedy: string;
}
