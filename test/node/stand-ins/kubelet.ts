// The kubelet's device plugin API (v1beta1): gRPC, with just enough of protobuf for its strings and nested messages.
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { connect, createServer, ServerHttp2Stream } from 'node:http2';
import { connect as connectSocket } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const FOLDER = '/var/lib/kubelet/device-plugins';
const GRPC = { 'content-type': 'application/grpc' };
const FRAME_HEADER_BYTES = 5;

export interface Allocation {
  env: Record<string, string>;
  /** Read-only, from the path in the container to the path on the host. */
  mounts: Record<string, string>;
}

export interface Resource {
  name: string;
  deviceIds: string[];
  /** For one container, which the kubelet has given this many devices. */
  allocate(count: number): Promise<Allocation>;
}

function field(number: number, ...parts: (string | Buffer)[]): Buffer {
  const value = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const length = [];
  for (let rest = value.length; rest > 0 || length.length === 0; rest >>= 7) {
    length.push((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
  }
  return Buffer.concat([Buffer.from([(number << 3) | 2, ...length]), value]);
}

/** The values of a message that has only one, repeated, field. */
function valuesOf(message: Buffer): Buffer[] {
  const values = [];
  for (let at = 1; at < message.length; at++) {
    let length = 0;
    for (let shift = 0, more = true; more; shift += 7, at++) {
      length |= (message[at] & 0x7f) << shift;
      more = message[at] > 0x7f;
    }
    values.push(message.subarray(at, (at += length)));
  }
  return values;
}

function frame(fields: Buffer[]): Buffer {
  const framed = Buffer.concat([Buffer.alloc(FRAME_HEADER_BYTES), ...fields]);
  framed.writeUInt32BE(framed.length - FRAME_HEADER_BYTES, 1);
  return framed;
}

function encodeAllocation({ env, mounts }: Allocation): Buffer {
  const readOnly = Buffer.from([3 << 3, 1]);
  return field(
    1,
    ...Object.entries(env).map(([name, value]) => field(1, field(1, name), field(2, value))),
    ...Object.entries(mounts).map(([inside, host]) => field(2, field(1, inside), field(2, host), readOnly)),
  );
}

async function answer(resource: Resource, stream: ServerHttp2Stream, method: string): Promise<void> {
  const chunks: Buffer[] = [];
  await once(
    stream.on('data', (chunk: Buffer) => chunks.push(chunk)),
    'end',
  );
  let trailers: object = { 'grpc-status': 0 };
  stream.respond({ ':status': 200, ...GRPC }, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers({ ...trailers }));
  if (method.endsWith('/ListAndWatch')) {
    return void stream.write(frame(resource.deviceIds.map((id) => field(1, field(1, id), field(2, 'Healthy')))));
  }
  try {
    const containers = method.endsWith('/Allocate') ? valuesOf(Buffer.concat(chunks).subarray(FRAME_HEADER_BYTES)) : [];
    const allocations = await Promise.all(containers.map((ids) => resource.allocate(valuesOf(ids).length)));
    stream.end(frame(allocations.map(encodeAllocation)));
  } catch (error) {
    trailers = { 'grpc-status': 2, 'grpc-message': encodeURIComponent((error as Error).message) };
    stream.end();
  }
}

async function register(resource: Resource, endpoint: string): Promise<void> {
  const session = connect('http://localhost', { createConnection: () => connectSocket(join(FOLDER, 'kubelet.sock')) });
  const request = session
    .on('error', console.error)
    .request({ ':method': 'POST', ':path': '/v1beta1.Registration/Register', te: 'trailers', ...GRPC });
  request.end(frame([field(1, 'v1beta1'), field(2, endpoint), field(3, resource.name)]));
  await buffer(request);
  session.close();
}

/** Serves one resource, and registers it again whenever a kubelet that starts has removed the socket. */
export async function offer(resource: Resource): Promise<never> {
  const endpoint = `${resource.name.replace('/', '_')}.sock`;
  const socket = join(FOLDER, endpoint);
  for (;;) {
    rmSync(socket, { force: true });
    const server = createServer().on('stream', (stream, headers) => {
      stream.on('error', console.error);
      answer(resource, stream, headers[':path']!).catch(console.error);
    });
    await once(server.listen(socket), 'listening');
    await register(resource, endpoint);
    while (existsSync(socket)) await sleep(1000);
  }
}
