// Stands in for HAMi's mock device plugin 1.0.1, which offers the kubelet one device for each unit of memory or cores.
import { setTimeout as sleep } from 'node:timers/promises';
import { Card, cardsOf } from './annotations';
import { offer } from './kubelet';
import { api, readDeviceConfig } from './program';

const { nvidia, vnpus = [] } = readDeviceConfig('device-config-file');
if (!Array.isArray(vnpus)) throw new Error('yaml: unmarshal errors: cannot unmarshal !!map into []ascend.VNPUConfig');

async function registeredCards(): Promise<Card[]> {
  for (; ; await sleep(1000)) {
    const node = await api.must('GET', `/api/v1/nodes/${process.env.NODE_NAME}`);
    if (Number(node.status.capacity[nvidia.resourceCountName]) > 0 && cardsOf(node).length > 0) return cardsOf(node);
  }
}

void registeredCards().then((cards) => {
  const total = (amount: (card: Card) => number) => cards.reduce((sum, card) => sum + amount(card), 0);
  const counts = {
    [nvidia.resourceMemoryName]: Math.floor(total(({ devmem }) => devmem) / Math.max(nvidia.memoryFactor, 1)),
    [nvidia.resourceCoreName]: total(({ devcore }) => devcore),
    [nvidia.resourceMemoryPercentageName]: total(() => 100),
  };
  for (const [name, length] of Object.entries(counts)) {
    const deviceIds = Array.from({ length }, (_, index) => `mock-devices-id-${index}`);
    void offer({ name, deviceIds, allocate: async () => ({ env: {}, mounts: {} }) });
  }
});
