import { posix } from 'node:path';
import type * as k8s from '../../../imports/k8s';
import type { Plain } from '../../settings/kubernetes-types';

export type Mount = Plain<k8s.VolumeMount>;
export type Volume = Plain<k8s.Volume>;

/** A volume, and where a container mounts it. A pod has exactly the volumes that its containers attach. */
export interface Attachment {
  readonly volume: Volume;
  readonly mount: Mount;
}

type Options = Pick<Mount, 'readOnly' | 'mountPropagation'> & Pick<Plain<k8s.HostPathVolumeSource>, 'type'>;

/** Without trailing or doubled slashes, since HAMi joins and compares paths as strings. */
export function cleanPath(path: string): string {
  return posix.resolve('/', path);
}

export function fromHost(name: string, path: string, mountPath = path, { type, ...options }: Options = {}): Attachment {
  return { volume: { name, hostPath: { path, type } }, mount: { name, mountPath, ...options } };
}

export function kubeletSockets(name: string, path: string): Attachment {
  return fromHost(name, cleanPath(path), '/var/lib/kubelet/device-plugins');
}

export function volumesOf(attachments: readonly Attachment[]): Volume[] {
  return [...new Map(attachments.map(({ volume }) => [volume.name, volume])).values()];
}
