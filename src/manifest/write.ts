import { writeYaml } from '../yaml/write';
import type { KubeObject } from './object';

/** Writes objects as a YAML stream that YAML 1.1 readers, kubectl and Helm among them, read back exactly. */
export function toYaml(objects: readonly KubeObject[]): string {
  return objects.map((object) => writeYaml(object)).join('---\n');
}
