import { createHash } from 'node:crypto';
import { ApiObject, Lazy } from 'cdk8s';
import * as k8s from '../../../imports/k8s';
import type { Objects } from './objects';

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** A ConfigMap that holds one file, and rarely others beside it. */
export class ConfigFile {
  readonly configMap: ApiObject;

  constructor(
    objects: Objects,
    readonly name: string,
    readonly fileName: string,
    text: string,
    others: Readonly<Record<string, string>> = {},
  ) {
    this.configMap = objects.add(k8s.KubeConfigMap, { name }, { data: { [fileName]: text, ...others } });
  }

  /** For a pod annotation, since the binaries read their files only at start. It is taken at synth, after patches. */
  get checksum(): string {
    return Lazy.any({ produce: () => this.checksumNow() });
  }

  checksumNow(): string {
    return sha256(Object.values(this.configMap.toJson().data ?? {}).join('\0'));
  }
}
