import { sample, VERSION } from '../program';
import { sum } from './requests';
import { bookings, cache, registeredCards } from './state';

const MIB = 2 ** 20;

/** A follower reports the pods' shares too, but no card. */
export function metricsPage(): string {
  const booked = bookings();
  const cards = cache.nodes().flatMap(({ metadata: { name: node } }) =>
    registeredCards(node).flatMap(({ id, index = 0, type, devmem }) => {
      const labels = { device_index: index, device_type: type, device_uuid: id, node, zone: 'vGPU' };
      const shares = booked.filter((share) => share.id === id);
      return [
        sample('hami_gpu_memory_limit_bytes', labels, devmem * MIB),
        sample('hami_gpu_memory_allocated_bytes', labels, sum(shares, ({ memory }) => memory) * MIB),
        sample('hami_gpu_shared_count', labels, shares.length),
      ];
    }),
  );
  const pods = booked.map(({ id, memory, pod: { metadata } }) => {
    const labels = { device_uuid: id, namespace: metadata.namespace, pod: metadata.name, zone: 'vGPU' };
    return sample('hami_vgpu_memory_allocated_bytes', labels, memory * MIB);
  });
  return [sample('hami_build_info', { version: `v${VERSION}` }, 1), ...cards, ...pods].join('');
}
