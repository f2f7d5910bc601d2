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
  /** Which part of a HelmChart or HelmChartConfig it is. */
  readonly stage?: (typeof STAGES)[number];
}

/** The order in which the Helm controller of K3s and RKE2 applies them. */
const STAGES = ['chart', 'config', 'set'] as const;

/** Sorts the parts of a HelmChart and its HelmChartConfig, in whichever order they were given. Other layers stay put. */
export function inControllerOrder(layers: readonly Layer[]): Layer[] {
  const staged = STAGES.flatMap((stage) => layers.filter((layer) => layer.stage === stage));
  return layers.map((layer) => (layer.stage && staged.shift()) ?? layer);
}

/** Nodes that come from no file have the line 0. */
export function locationOf(source: string, line: number | undefined): string {
  return line ? `${source}:${line}` : source;
}
