import { join } from 'node:path';
import { Readable } from 'node:stream';
import { run } from '../../src/cli/program';
import { scratch } from '../support/command';

const UNCONFINED = '{ kubeVersion: v1.34.3, admissionPolicies: { enabled: false } }';
const folder = scratch({
  'values.yaml': UNCONFINED,
  'fleet.yaml': 'clusters: { a: { values: [values.yaml] } }',
  'pod.yaml': '{ apiVersion: v1, kind: Pod, metadata: { name: a }, spec: { serviceAccountName: missing } }',
});

async function onTerminal(args: string[], NO_COLOR: string) {
  jest.replaceProperty(process, 'env', { ...process.env, NO_COLOR });
  let shown = '';
  const show = (text: string) => void (shown += text);
  await run(args, { out: show, err: show, stdin: () => Readable.from([]), outIsTerminal: true, errIsTerminal: true });
  return shown;
}

afterEach(() => jest.restoreAllMocks());

test.each([
  ['check', ['check', join(folder, 'pod.yaml')]],
  ['synth', ['synth', '-f', join(folder, 'values.yaml')]],
  ['synth --fleet', ['synth', '--fleet', join(folder, 'fleet.yaml'), '-o', join(folder, 'out')]],
])('%s colours its findings on a terminal, unless NO_COLOR is set', async (_, args) => {
  expect(await onTerminal(args, '')).toContain('\x1b[33mwarning');
  expect(await onTerminal(args, '1')).toContain('warning [');
});
