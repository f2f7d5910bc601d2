import { EXTENDER, object, Render } from '../renders';
import { Cases, ON_2_10, quiet, warning } from './case';

const rules =
  (...list: object[]) =>
  (r: Render) =>
    r.add(object('monitoring.coreos.com/v1', 'PrometheusRule', 'gpu', { spec: { groups: [{ rules: list }] } }));
const alert = (expr: string) => rules({ alert: 'A', expr });
const dashboard = (content: object) => (r: Render) =>
  r.add(object('v1', 'ConfigMap', 'board', { data: { 'gpu.json': JSON.stringify(content) } }));
const legacy = (expr: string) => (r: Render) => {
  r.flag(EXTENDER, 'legacy-metrics', 'true');
  alert(expr)(r);
};

export const METRICS: Cases = {
  'metric-names': [
    warning('an old name', /GPUDeviceMemoryLimit, .* only with legacyMetrics/, alert('sum(GPUDeviceMemoryLimit) < 1')),
    warning('a name as a label', /QuotaUsed/, alert('{__name__="QuotaUsed"}')),
    warning("the monitor's, with the flag on the extender alone", /HostCoreUtilization/, legacy('HostCoreUtilization')),
    warning('a removed name', /vGPUPodsDeviceAllocated/, legacy('vGPUPodsDeviceAllocated')),
    warning("a newer version's", /came with 2.11/, alert('hami_scheduler_is_leader == 0'), ON_2_10),
    warning('a misspelling', /hami_gpu_memory_limit_byte,/, alert('hami_gpu_memory_limit_byte')),
    warning(
      'a panel',
      /ConfigMap .* MigInfo/,
      dashboard({ panels: [{ targets: [{ expr: 'up{a="b"} *\nMigInfo' }] }] }),
    ),
    warning(
      'a variable',
      /nodeGPUOverview/,
      dashboard({ templating: [{ query: 'label_values(nodeGPUOverview, a)' }] }),
    ),
    quiet('the flag', legacy('GPUDeviceMemoryLimit')),
    quiet('both names', alert('hami_gpu_shared_count or GPUDeviceSharedNum')),
    quiet('a recorded name', rules({ record: 'QuotaUsed', expr: '1' }, { alert: 'A', expr: 'QuotaUsed' })),
    quiet('strings, labels and comments', alert('up{MigInfo="QuotaUsed"} # was GPUDeviceSharedNum')),
    quiet("other exporters' names", alert('hami_vgpu_count + hami_memory_used + DCGM_FI_DEV_FB_USED')),
    quiet('a cluster without HAMi', (r) => {
      r.objects.splice(0);
      alert('HostCoreUtilization')(r);
    }),
  ],
};
