import { parse, stringify } from 'yaml';
import { EXTENDER, Render } from '../renders';
import { Cases, error, quiet, warning } from './case';

const ASCEND = { base: 'ascend' } as const;
const plugin = (r: Render) => r.container('ascend-device-plugin');
const ownConfig = (edit: (vnpus: any) => unknown) => (r: Render) => {
  const { data } = r.find('ConfigMap', 'hami-ascend-device-plugin-device');
  const config = parse(data['device-config.yaml']);
  edit(config.vnpus);
  data['device-config.yaml'] = stringify(config);
};
const withoutOldField = ownConfig((vnpus) => delete vnpus.hamiVnpuCore);

export const ASCEND_PLUGIN: Cases = {
  'ascend-plugin': [
    warning(
      'a mode that the plugin does not read',
      /mode is hami-core, but .* reads template/,
      withoutOldField,
      ASCEND,
    ),
    warning(
      'a chip of another name',
      /registers Other \(huawei/,
      ownConfig((vnpus) => (vnpus.configs[0].commonWord = 'Other')),
      ASCEND,
    ),
    warning(
      'a node config that no flag names',
      /mounts \/node-config.yaml, but no flag/,
      (r) => plugin(r).args.splice(1, 1),
      ASCEND,
    ),
    warning(
      'a scheduler that ignores Ascend',
      /lacks --enable-ascend/,
      (r) => r.flag(EXTENDER, 'enable-ascend', 'false'),
      ASCEND,
    ),
    error(
      'no chips',
      /lists no chip/,
      ownConfig((vnpus) => (vnpus.configs = [])),
      ASCEND,
    ),
    quiet(
      'a later plugin, which reads the mode',
      (r) => {
        withoutOldField(r);
        plugin(r).image = 'example.com/ascend-device-plugin:v1.5.0';
      },
      ASCEND,
    ),
    quiet(
      'fewer chips than the scheduler',
      ownConfig((vnpus) => vnpus.configs.pop()),
      ASCEND,
    ),
  ],
};
