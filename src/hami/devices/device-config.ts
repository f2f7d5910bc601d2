import { writeEmbedded } from '../../manifest/embedded';
import { cachedByJson } from '../../util/recent';
import { ConfigFile } from '../common/config-file';
import type { Objects } from '../common/objects';
import type { Mount } from '../common/host-paths';

const FILE_NAME = 'device-config.yaml';

/** Where the extender and both plugins find the device config. */
export const DEVICE_CONFIG_MOUNT = {
  name: 'device-config',
  mountPath: `/${FILE_NAME}`,
  subPath: FILE_NAME,
} satisfies Mount;

const textOf = cachedByJson(writeEmbedded);

export function addDeviceConfig(objects: Objects, name: string, config: object | string): ConfigFile {
  return new ConfigFile(objects, name, FILE_NAME, typeof config === 'string' ? config : textOf(config));
}
