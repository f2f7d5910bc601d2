import { containersOf } from '../../hami/components';
import type { Rule } from '../../rule';

export const gpuOperatorCdi: Rule = {
  id: 'gpu-operator-cdi',
  topic: 'HAMi',
  summary: "The GPU Operator is in CDI mode, but HAMi's plugin relies on NVIDIA's runtime being the default",
  why: "In CDI mode, which is the Operator's default from 25.10, NVIDIA's runtime is no longer the node's default. The plugin then finds no driver, and pods get no GPU from `NVIDIA_VISIBLE_DEVICES`.",
  severities: { warning: 'unless the plugin has a RuntimeClass or a CDI strategy' },
  fix: "Set `devices.nvidia.runtimeClassName` to `nvidia`, or turn `cdi.enabled` off in the Operator's ClusterPolicy.",
  *check(index) {
    const at = index
      .all('ClusterPolicy')
      .map((policy) => policy.get('spec', 'cdi', 'enabled'))
      .find(({ isTrue }) => isTrue);
    if (!at) return;
    for (const plugin of containersOf(index, 'plugin')) {
      const setting = plugin.flag('device-list-strategy') ?? plugin.env('DEVICE_LIST_STRATEGY');
      const strategy = setting ? setting.value : 'envvar';
      if (strategy === undefined || strategy.includes('cdi-') || plugin.workload.spec.get('runtimeClassName').text)
        continue;
      const message = `${at.owner} puts the GPU Operator in CDI mode, but ${plugin.workload} passes devices by ${strategy || 'envvar'} and has no runtimeClassName.`;
      yield { severity: 'warning', at, related: setting?.at ?? plugin.commandField, message };
    }
  },
};
