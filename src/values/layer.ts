import type { Path } from '../util/path';
import type { YamlNode } from '../yaml/node';

/** Values from one place. */
export interface Layer {
  /** A file's name, or a flag. */
  readonly source: string;
  /** Where in the values `node` belongs: the root, except for `--set` and an umbrella chart's `global`. */
  readonly path: Path;
  readonly node: YamlNode;
  /** Keys that the user wrote around the values, such as `hami`. */
  readonly prefix?: Path;
  /** Other charts read this too, so a key that we do not know is no mistake. */
  readonly shared?: boolean;
}

/** Nodes that come from no file have the line 0. */
export function locationOf(source: string, line: number | undefined): string {
  return line ? `${source}:${line}` : source;
}
