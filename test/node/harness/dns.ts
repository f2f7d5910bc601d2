// The cluster's name server. It knows only the addresses of Services.
import { createSocket } from 'node:dgram';
import { Api } from './api';
import { NODE_ADDRESS } from './configuration';

const HEADER_BYTES = 12;
const ADDRESS_QUERY = 1;
const api = Api.fromKubeconfig(process.env.KUBECONFIG!);
const socket = createSocket('udp4').bind(53, NODE_ADDRESS);

socket.on('message', async (query, { port, address }) => {
  const labels = [];
  let at = HEADER_BYTES;
  for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
  const [name, namespace, ...zone] = labels;
  const service =
    zone.join('.') === 'svc.cluster.local'
      ? await api.find(`/api/v1/namespaces/${namespace}/services/${name}`)
      : undefined;
  const answers = service && query.readUInt16BE(at + 1) === ADDRESS_QUERY ? 1 : 0;

  const header = [query[0], query[1], 0x85, service ? 0x80 : 0x83, 0, 1, 0, answers, 0, 0, 0, 0];
  const question = query.subarray(HEADER_BYTES, at + 5);
  // A pointer to the question's name, type A, class IN, no caching, and four bytes of address.
  const record = answers
    ? [0xc0, HEADER_BYTES, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, ...service.spec.clusterIP.split('.')]
    : [];
  socket.send(Buffer.from([...header, ...question, ...record]), port, address);
});
