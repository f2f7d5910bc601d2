import type { Installation } from './needs';
import type { SecurityContext } from '../../settings/kubernetes-types';
import type { DevicePlugin } from './resolve';
import { container, ContainerSpec } from '../common/pod';
import { literal } from '../common/text';
import { sharedFolders } from './volumes';
import type { Attachment } from '../common/host-paths';

export interface InitContainer {
  readonly spec: ContainerSpec;
  readonly attachments: readonly Attachment[];
}

// Settings reach these scripts as arguments, so that none is ever read as shell.
const WAIT_FOR_FILE = 'until [ -f "$1" ]; do echo "Waiting for $1"; sleep 5; done';
const RELABEL = [
  'set -eu',
  'mkdir -p "$5"',
  // Containers of any user write their caches and take the lock.
  'chmod 0777 "$4"',
  'chmod 1777 "$5"',
  'chcon -R -t "$1" -l "$2" "$3" "$4" "$5"',
].join('\n');

export function initContainers({ platform: { selinux } }: Installation, plugin: DevicePlugin): InitContainer[] {
  const { paths, gpuOperatorWait } = plugin;
  const { library, caches, tmp, validations } = sharedFolders(plugin);
  const shell = (
    name: string,
    script: string,
    args: string[],
    securityContext: SecurityContext,
    attachments: Attachment[],
  ): InitContainer => ({
    attachments,
    spec: container(
      { image: plugin.plugin.image },
      {
        name,
        command: ['/bin/sh', '-c', script, name, ...args.map(literal)],
        securityContext,
        volumeMounts: attachments.map(({ mount }) => mount),
      },
    ),
  });
  const containers: InitContainer[] = [];
  if (selinux) {
    const args = [selinux.type, selinux.level, paths.library, paths.caches, '/tmp/vgpulock'];
    containers.push(
      shell('selinux-relabel', RELABEL, args, { privileged: true, runAsUser: 0 }, [library, caches, tmp]),
    );
  }
  if (gpuOperatorWait) {
    const mount = { ...validations.mount, mountPropagation: 'HostToContainer' } as const;
    const args = [`${mount.mountPath}/toolkit-ready`];
    containers.push(
      shell('toolkit-validation', WAIT_FOR_FILE, args, gpuOperatorWait.securityContext, [{ ...validations, mount }]),
    );
  }
  return containers;
}
