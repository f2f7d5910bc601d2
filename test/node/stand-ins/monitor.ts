// Stands in for HAMi's vGPUmonitor, on a node whose cards are idle.
import { createServer } from 'node:http';
import { CARD_INDEXES, cardId } from './annotations';
import { api, flag, listenAddress, sample, VERSION } from './program';

const page = [
  sample('hami_build_info', { version: `v${VERSION}` }, 1),
  ...['hami_host_gpu_memory_used_bytes', 'hami_host_gpu_utilization_ratio'].flatMap((name) =>
    CARD_INDEXES.map((index) =>
      sample(name, { device_index: index, device_uuid: cardId(index), node: process.env.NODE_NAME, zone: 'vGPU' }, 0),
    ),
  ),
].join('');

void api
  .watch('/api/v1/pods')
  .then(() =>
    createServer(({ url }, response) => response.writeHead(url === '/metrics' ? 200 : 404).end(page)).listen(
      listenAddress(flag('metrics-bind-address') ?? ':9394'),
    ),
  );
