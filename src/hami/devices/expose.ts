import type { ConfigFile } from '../common/config-file';
import type { HamiDeviceConfig } from '../members';
import type { Devices } from './resolve';

/** The checksum is a real string, fit for any use. So a patch that comes after it was read must fail the synth. */
export function exposeDeviceConfig(file: ConfigFile, { nvidia }: Devices): HamiDeviceConfig {
  const handedOut = new Set<string>();
  file.configMap.node.addValidation({
    validate: () =>
      [...handedOut].some((checksum) => checksum !== file.checksumNow())
        ? ['The device config was patched after deviceConfig.checksum was read. Patch it first.']
        : [],
  });
  return {
    name: file.name,
    key: file.fileName,
    configMap: file.configMap,
    nvidia,
    get checksum(): string {
      const checksum = file.checksumNow();
      handedOut.add(checksum);
      return checksum;
    },
  };
}
