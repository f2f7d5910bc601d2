// Stand-ins for what HAMi's exporters serve, with the names and labels of their source.
import { Install } from '../../support/hami';

export type Labels = Record<string, string>;
export interface Sample {
  name: string;
  labels: Labels;
  value: number;
}

export const GIB = 2 ** 30;
export const NODES = ['gpu-1', 'gpu-2'];

const sample = (name: string, labels: Labels, value: number): Sample => ({
  name,
  labels: { ...labels, zone: 'vGPU' },
  value,
});
const cardsOf = (node: string) =>
  [0, 1].map((index) => ({ device_index: `${index}`, device_uuid: `GPU-${node}-${index}` }));
const POD = { namespace: 'team', pod: 'trainer', device_uuid: 'GPU-gpu-1-0' };

/** Four cards of 40 GiB. One pod has booked 10 GiB and 30% of the first, of a quota of 40 GiB. */
export function schedulerPage(minor: string): Sample[] {
  const booking = { ...POD, node: 'gpu-1', container_index: '0' };
  const quota = { namespace: 'team', quota_name: 'nvidia.com/gpumem' };
  const cards = NODES.flatMap((node) =>
    cardsOf(node).flatMap((card) => {
      const [labels, pods] = [
        { ...card, node, device_type: 'NVIDIA A100' },
        Number(card.device_uuid === POD.device_uuid),
      ];
      return [
        sample('hami_gpu_memory_limit_bytes', labels, 40 * GIB),
        sample('hami_gpu_memory_allocated_bytes', { ...labels, device_cores: '100' }, pods * 10 * GIB),
        sample('hami_gpu_core_allocated_ratio', labels, pods * 30),
        sample('hami_gpu_shared_count', labels, pods),
      ];
    }),
  );
  return [
    ...cards,
    sample('hami_vgpu_memory_allocated_bytes', booking, 10 * GIB),
    sample('hami_vgpu_core_allocated_ratio', booking, 30),
    sample('hami_resource_quota_used', { ...quota, limit: '40960' }, 10240),
    sample('hami_resource_quota_used', { ...quota, quota_name: 'nvidia.com/gpucores', limit: '0' }, 30),
    ...(minor === '2.9' ? [] : [sample('hami_resource_quota_limit', quota, 40960)]),
    ...(minor === '2.11' ? [sample('hami_scheduler_is_leader', {}, 1)] : []),
  ];
}

/** The pod uses 4 GiB and 20% of its card. */
export function monitorPage(minor: string, node: string): Sample[] {
  const container = { ...POD, container: 'main', vdevice_index: '0' };
  const cards = cardsOf(node).flatMap((card) => {
    const labels = { ...card, ...(minor !== '2.9' && { node }), device_type: 'NVIDIA-NVIDIA A100' };
    const pods = Number(card.device_uuid === POD.device_uuid);
    return [
      sample('hami_host_gpu_memory_used_bytes', labels, pods * 4 * GIB),
      sample('hami_host_gpu_utilization_ratio', labels, pods * 20),
    ];
  });
  const containers = [
    sample('hami_vgpu_memory_used_bytes', container, 4 * GIB),
    sample('hami_vgpu_memory_limit_bytes', container, 10 * GIB),
    sample('hami_container_device_utilization_ratio', container, 20),
  ];
  return [...cards, ...(node === 'gpu-1' ? containers : [])];
}

export function formatSeries({ name, labels }: Omit<Sample, 'value'>): string {
  return `${name}{${Object.entries(labels).map(([key, value]) => `${key}=${JSON.stringify(value)}`)}}`;
}

/** What the Prometheus Operator makes of a component's ServiceMonitor: the job is the Service that has its port. */
export function scrapeOf(install: Install, component: string) {
  const { spec } = install.all('ServiceMonitor').find(({ metadata }) => metadata.name.includes(component));
  const [endpoint] = spec.endpoints;
  const services = install
    .all('Service')
    .filter(({ metadata }) =>
      Object.entries(spec.selector.matchLabels).every(([key, value]) => metadata.labels[key] === value),
    )
    .filter((service) => service.spec.ports.some(({ name }: any) => name === endpoint.port));
  expect(services).toHaveLength(1);
  return { endpoint, job: services[0].metadata.name as string, namespace: services[0].metadata.namespace as string };
}
