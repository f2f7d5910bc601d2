import type { Setting } from '../../manifest/container';
import { Cursor } from '../../manifest/cursor';
import { parseEmbedded } from '../../manifest/embedded';
import type { Field } from '../../manifest/field';
import { ObjectIndex } from '../../manifest/object-index';
import type { Container } from '../../manifest/workload';
import { memoize, remember } from '../../util/maps';
import type { Path } from '../../util/path';
import { YamlError } from '../../yaml/error';
import { fileAt } from '../links/files';
import { componentOf } from './components';

export const NODE_CONFIG_PATH = '/config/config.json';

/** The flag that names each program's config file. */
export function configFlagName(container: Container): string {
  const component = componentOf(container);
  if (component === 'ascend-plugin') return 'config_file';
  return component === 'kube-scheduler' ? 'config' : component === 'plugin' ? 'config-file' : 'device-config-file';
}

export function configPath(container: Container): Setting | undefined {
  const fromEnv = componentOf(container) === 'plugin' ? container.env('CONFIG_FILE') : undefined;
  return container.flag(configFlagName(container)) ?? fromEnv;
}

/** The key of a ConfigMap among the objects that a container sees at this path. */
export function configMapFile(index: ObjectIndex, container: Container, path: string | undefined): Field | undefined {
  const file = path ? fileAt(index, container, path) : undefined;
  if (file?.state !== 'key' || file.source.kind !== 'ConfigMap') return undefined;
  const field = index.find('ConfigMap', file.source.name, file.source.namespace)?.get('data', file.key);
  return field?.exists ? field : undefined;
}

/** A program's parsed config: kube-scheduler's own, or HAMi's device config. Nothing if it cannot be read. */
export function configOf(index: ObjectIndex, container: Container): Field | undefined {
  return configsIn(index)(container);
}

const configsIn = memoize((index: ObjectIndex) =>
  memoize((container: Container) => {
    const file = configMapFile(index, container, configPath(container)?.value);
    const config = file && parseEmbedded(file);
    return config instanceof YamlError ? undefined : config;
  }),
);

/** The clusters of a fleet share a parsed config when they have the same file. */
const resourceNamePaths = new WeakMap<object, Path[]>();

/** Every field of a device config that names an extended resource. */
export function resourceNamesIn(deviceConfig: Field): Field[] {
  const paths = remember(resourceNamePaths, Object(deviceConfig.value), () =>
    new Cursor(undefined, deviceConfig.value).entries
      .flatMap(([, section]) => [section, ...section.items, ...section.get('configs').items])
      .flatMap((section) => section.entries)
      .filter(([key, field]) => /^resource\w*Name/.test(key) && field.text !== undefined)
      .map(([, field]) => field.path),
  );
  return paths.map((path) => deviceConfig.get(...path));
}
