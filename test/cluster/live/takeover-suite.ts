import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { cli, COMMAND, execute, scratch } from '../../support/command';
import { SOME_CA } from '../../support/hami';
import { binary, HELM_VERSIONS, NEWEST } from '../harness/binaries';
import { helm } from '../harness/helm';
import { inputs, Live, manifests } from './support';

const PAGE = readFileSync(join(__dirname, '../../../docs/takeover.md'), 'utf8');
const [VARIABLES, SAVE, REVIEW, FORGET, HAND_OVER, APPLY, CONFIRM, ...UNKNOWN] = [
  ...PAGE.matchAll(/```sh\n(.*?)```/gs),
].map(([, block]) => block);

export function takeoverSuite(live: Live) {
  /** Installs a release with Helm, and gives a shell in which the page's commands can run. */
  async function helmRelease(version: string, release: string) {
    const [chart, home, bin] = [scratch(), scratch(), scratch()];
    const args = (...settings: string[]) => [...inputs(release, ...settings), '--hami-version', '2.10.0'];
    // The successor lacks this annotation, as it lacks some of upstream's.
    expect((await cli(['chart', ...args('scheduler.podAnnotations.retired=yes'), '-o', chart])).code).toBe(0);
    const run = (...words: string[]) => helm(version, home, [...words, '-n', release], live.plane);
    const installed = await run(
      'install',
      release,
      chart,
      '--create-namespace',
      '--no-hooks',
      '--set',
      'scheduler.replicas=2',
    );
    expect(installed).toMatchObject({ code: 0 });
    await live.injectCa(`${release}-hami-webhook`, SOME_CA);

    const programs = { helm: binary('helm', version), kubectl: binary('kubectl', NEWEST), 'cdk8s-hami': COMMAND };
    for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(bin, name));
    const env = {
      PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: home,
      KUBECONFIG: live.plane.kubeconfig,
    };
    const shell = (block: string) =>
      execute(
        'bash',
        ['--norc', '-euo', 'pipefail', '-c', `${VARIABLES}RELEASE=${release} NAMESPACE=${release}\n${block}`],
        {
          cwd: home,
          env,
        },
      );
    const step = async (block: string, code = 0) => {
      const result = await shell(block);
      if (result.code !== code)
        throw new Error(`${block}exited with ${result.code}:\n${result.stdout}${result.stderr}`);
      return result.stdout;
    };
    const changePort = async () =>
      live.plane.apply(await manifests(args('scheduler.replicas=2,scheduler.service.httpPort=8443')));
    return { run, step, changePort };
  }

  test.each(HELM_VERSIONS)("the manual's commands adopt a release of Helm %s", async (version) => {
    const release = `helm${version[0]}`;
    const { run, step, changePort } = await helmRelease(version, release);
    await live.plane.kubectl(['scale', `deployment/${release}-hami-scheduler`, '-n', release, '--replicas=3']);
    const adopted = async () =>
      JSON.parse(await step('kubectl get -f release.yaml --show-managed-fields -o json')).items;
    const lasting = (objects: any[]) =>
      objects.map(({ metadata, spec, webhooks }) => [
        metadata.uid,
        spec?.clusterIP,
        webhooks?.[0].clientConfig.caBundle,
      ]);

    expect(UNKNOWN).toEqual([]);
    await step(SAVE);
    const before = await adopted();
    const review = await step(REVIEW, 1);
    expect(review).toContain('- spec.template.metadata.annotations.retired: "yes"');
    expect(review).toContain('~ spec.replicas: 3 -> 2');
    expect(review).not.toMatch(/caBundle|Refused|Immutable|Left over/);
    await step(FORGET);
    await step(HAND_OVER);
    expect((await adopted()).map(({ spec }: any) => spec)).toEqual(before.map(({ spec }: any) => spec));
    await step(APPLY);
    expect(await step(CONFIRM)).toBe('No differences.\n');

    expect((await run('uninstall', release)).stderr).toContain('not found');
    const after = await adopted();
    expect(before.length).toBeGreaterThan(20);
    expect(lasting(after)).toEqual(lasting(before));
    expect(JSON.stringify(after)).not.toMatch(/"manager":"helm"|meta\.helm\.sh|retired/);

    await changePort();
    const { spec } = await live.plane.must('GET', `/api/v1/namespaces/${release}/services/${release}-hami-scheduler`);
    expect(spec.ports.map(({ port }: any) => port).sort()).toEqual([31993, 8443]);
  });

  test('without the two steps before the apply, a port change fails and helm uninstall deletes the install', async () => {
    const { run, step, changePort } = await helmRelease(HELM_VERSIONS[0], 'hasty');
    await step(SAVE + APPLY);
    expect(await step(CONFIRM, 1)).toContain('annotations.retired');
    await expect(changePort()).rejects.toThrow(/Duplicate value: "http"/);
    await run('uninstall', 'hasty', '--no-hooks');
    expect(
      (await live.plane.request('GET', '/apis/apps/v1/namespaces/hasty/deployments/hasty-hami-scheduler')).status,
    ).toBe(404);
  });
}
