import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledCli, scratch } from '../../support/command';
import { KUBE_VERSION } from '../../support/hami';
import { inputs, Live, manifests } from './support';

const FLEET = `clusters:
  down: { kubeVersion: ${KUBE_VERSION} }
  unnamed: { kubeVersion: ${KUBE_VERSION} }
  up: { kubeVersion: ${KUBE_VERSION}, context: local, release: fleet, namespace: fleet }
`;

export function fleetSuite(live: Live) {
  let folder: string;
  const run = async (args: string[], stdin?: string) => {
    const result = await bundledCli([...args, '--kubeconfig=config', '--format=json'], { cwd: folder, stdin });
    return { code: result.code, ...JSON.parse(result.stdout) };
  };

  beforeAll(async () => {
    // The context "down" reaches the same server, which refuses its token.
    const config = JSON.parse(readFileSync(live.plane.kubeconfig, 'utf8'));
    config.users.push({ name: 'expired', user: { token: 'expired' } });
    config.contexts.push({ name: 'down', context: { cluster: 'local', user: 'expired' } });
    folder = scratch({ 'fleet.yaml': FLEET, config: JSON.stringify(config) });
    await live.createNamespace('fleet');
    await live.plane.apply(await manifests(['--fleet', join(folder, 'fleet.yaml'), '--cluster', 'up']));
  });

  test.each([
    ['diff', { changed: [], added: [] }],
    ['verify', { install: { kind: 'Deployment', namespace: 'fleet' } }],
  ])('%s reports the clusters that it cannot read, and never takes the current context', async (command, report) => {
    expect(await run([command, '--fleet', 'fleet.yaml'])).toMatchObject({
      code: 2,
      clusters: [
        { name: 'down', error: expect.stringContaining('401') },
        { name: 'unnamed', error: expect.stringContaining('no context "unnamed"') },
        { name: 'up', report },
      ],
    });
  });

  test('diff finds the release of rendered manifests, and so what is left over', async () => {
    const args = inputs('fleet', 'devicePlugin.enabled=false');
    const report = await run(['diff', '--manifests', '-'], await manifests(args));
    expect(report.summary.leftOver).toContainEqual(expect.objectContaining({ kind: 'DaemonSet' }));
    expect(report).toEqual(await run(['diff', ...args]));
  });

  test('a broken webhook and its repair show in the Markdown report, and in both commands', async () => {
    await live.plane.kubectl(['delete', 'mutatingwebhookconfiguration', 'fleet-hami-webhook']);
    const fault = /The webhook configuration is missing.*Run `kubectl delete job -n fleet /s;
    const text = async (...args: string[]) =>
      (await bundledCli([...args, '--fleet=fleet.yaml', '--kubeconfig=config'], { cwd: folder })).stdout;
    const markdown = await text('diff', '--format=markdown');
    expect(markdown).toMatch(/^\| <code>up<\/code> \| .* \| Broken now/m);
    for (const report of [markdown, await text('diff'), await text('verify')]) expect(report).toMatch(fault);
  });
}
