import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { cli, scratch } from '../support/command';

async function chart(values: object, ...args: string[]) {
  const folder = join(scratch(), 'chart');
  const result = await cli(
    ['chart', '-f', '-', '--kube-version', 'v1.34.3', '-o', folder, ...args],
    JSON.stringify(values),
  );
  return { ...result, folder, read: (name: string) => parse(readFileSync(join(folder, name), 'utf8')) };
}

test("holds the generation's values as its defaults, and only the parts that exist", async () => {
  const { read } = await chart(
    { scheduler: { replicas: 3, certManager: { enabled: true } }, devicePlugin: { enabled: false } },
    '--chart-version',
    '1.2.3',
  );
  expect(read('Chart.yaml')).toMatchObject({
    name: 'hami',
    version: '1.2.3',
    appVersion: '2.11.0',
    kubeVersion: '>=1.30.0-0',
  });
  expect(Object.keys(read('values.yaml'))).toEqual(['global', 'scheduler']);
  expect(read('values.yaml').scheduler.replicas).toBe(3);
  expect(read('values.schema.json').properties.scheduler.properties).not.toHaveProperty('patch');
});

test('allows one replica only, without leader election', async () => {
  const { read } = await chart({ scheduler: { leaderElect: false } });
  expect(read('values.schema.json').properties.scheduler.properties.replicas.maximum).toBe(1);
});

test.each([
  [{ op: 'replace', path: '/spec/replicas', value: 2 }, /scheduler.replicas/],
  [
    { op: 'add', path: '/spec/template/spec/containers/1/resources/requests', value: { cpu: '1' } },
    /scheduler.extender.resources/,
  ],
])('refuses a patch that would silence an install-time value (case %#)', async (operation, message) => {
  const { code, stderr, folder } = await chart({
    patches: [{ target: { kind: 'Deployment', name: 'hami-scheduler' }, patch: [operation] }],
  });
  expect([code, stderr, existsSync(folder)]).toEqual([1, expect.stringMatching(message), false]);
});

test('leaves the Namespace to Helm, and says so', async () => {
  const { stderr, folder } = await chart({ createNamespace: true }, '-n', 'hami');
  expect(stderr).toMatch(/warning: createNamespace: /);
  expect(readdirSync(join(folder, 'templates')).filter((name) => name.startsWith('namespace'))).toEqual([]);
});

test('--check finds a stale chart', async () => {
  const { folder } = await chart({});
  const check = async (...args: string[]) =>
    (await cli(['chart', '--kube-version', 'v1.34.3', '-o', folder, '--check', ...args])).code;
  expect([await check(), await check('--set', 'prometheus.enabled=true')]).toEqual([0, 1]);
});
