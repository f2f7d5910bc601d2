import { ConfigFile } from '../common/config-file';
import type { Attachment } from '../common/host-paths';
import { Objects, when } from '../common/objects';
import { configVolume } from '../common/pod';
import type { DevicePlugin } from './resolve';

const VOLUME = 'deviceconfig';
const PRELOAD = 'ld.so.preload';

export interface PluginFiles {
  /** The plugin's own ConfigMap, unless the user's holds all that it needs. */
  readonly own?: ConfigFile;
  readonly nodeConfig: Attachment;
  readonly preload: readonly Attachment[];
}

/** The node config and, for a release that cannot write it, the file that makes containers load HAMi's library. */
export function addPluginFiles(objects: Objects, name: string, { nodeConfig, paths }: DevicePlugin): PluginFiles {
  const preload = objects.installation.release.copiesPreloadFile ? `${paths.library}/libvgpu.so\n` : undefined;
  const isOurs = nodeConfig.configMap === undefined;
  const own = isOurs
    ? new ConfigFile(objects, name, 'config.json', nodeConfig.text, preload ? { [PRELOAD]: preload } : {})
    : preload === undefined
      ? undefined
      : new ConfigFile(objects, `${name}-preload`, PRELOAD, preload);
  const preloadVolume = isOurs ? VOLUME : 'preload';
  return {
    own,
    nodeConfig: {
      volume: configVolume(VOLUME, { name: nodeConfig.configMap ?? name }),
      mount: { name: VOLUME, mountPath: '/config' },
    },
    preload: when(preload, {
      volume: configVolume(preloadVolume, own ?? { name }),
      mount: { name: preloadVolume, mountPath: `/k8s-vgpu/lib/nvidia/${PRELOAD}`, subPath: PRELOAD, readOnly: true },
    }),
  };
}
