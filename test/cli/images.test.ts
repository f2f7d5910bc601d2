import { cli } from '../support/command';
import { KUBE_VERSION } from '../support/hami';

const run = (command: string, values: object) =>
  cli([command, '--kube-version', KUBE_VERSION, '-f', '-'], JSON.stringify(values));
const images = async (values: object) => (await run('images', values)).stdout.split('\n').slice(0, -1);

test('the default install has three, each once', async () => {
  expect(await images({})).toEqual([
    'docker.io/projecthami/hami:v2.11.0',
    expect.stringMatching(/^registry\.k8s\.io\/ingress-nginx\/kube-webhook-certgen:v[\d.]+@sha256:/),
    `registry.k8s.io/kube-scheduler:${KUBE_VERSION}`,
  ]);
});

test.each([
  { scheduler: { certManager: { enabled: true } } },
  { mockDevicePlugin: { enabled: true } },
  { hamiVersion: '2.10', global: { imageRegistry: 'mirror.example.com:5000' } },
  { devicePlugin: { monitor: { image: { repository: 'own/monitor' } } } },
])('they are those of the manifests for %j', async (values) => {
  const named = (await run('synth', values)).stdout.match(/(?<=^ +image: ).*/gm)!;
  expect(await images(values)).toEqual([...new Set(named)].sort());
  expect(await images(values)).not.toEqual(await images({}));
});

test('what a patch adds is listed too', async () => {
  const patch = [
    { op: 'add', path: '/spec/template/spec/initContainers', value: [{ name: 'init', image: 'example.com/init:1' }] },
    {
      op: 'add',
      path: '/spec/template/spec/volumes/-',
      value: { name: 'data', image: { reference: 'example.com/data:1' } },
    },
  ];
  expect(await images({ patches: [{ target: { kind: 'DaemonSet', name: 'hami-device-plugin' }, patch }] })).toEqual(
    expect.arrayContaining(['example.com/init:1', 'example.com/data:1']),
  );
});

test('wrong values give no list', async () => {
  expect(await run('images', { scheduler: { replicas: 'many' } })).toMatchObject({ code: 1, stdout: '' });
});
