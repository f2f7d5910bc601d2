import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { formatFindings } from '../../src/checks/report/text';
import { RULE_DESCRIPTIONS } from '../../src/checks/rules';
import { checkManifests } from '../../src/checks/run';
import { MAX_MANIFEST_MIB } from '../../src/cli/read-manifests';
import { writeYaml } from '../../src/yaml/write';
import { bundledCli, cli, scratch } from '../support/command';
import { object, render, service } from './renders';

const toText = (objects: unknown[]) => objects.map((each) => writeYaml(each)).join('---\n');
const ACCOUNT = writeYaml(object('v1', 'ServiceAccount', 'a'));
const DANGLING = writeYaml(service('web', { port: 80 }));

function broken() {
  const subject = render();
  subject.editExtenderEntry((entry) => (entry.urlPrefix = 'https://127.0.0.1:9443'));
  return subject.objects;
}

async function findings(args: string[], stdin?: string) {
  return JSON.parse((await cli(['check', '--format', 'json', ...args], stdin)).stdout).findings;
}

describe('check', () => {
  test('exits 1 on an error, and on a warning only with --strict', async () => {
    const code = async (text: string, ...flags: string[]) => (await cli(['check', '-', ...flags], text)).code;
    expect(await code(toText(render().objects), '--strict')).toBe(0);
    expect([await code(DANGLING), await code(DANGLING, '--strict'), await code(toText(broken()))]).toEqual([0, 1, 1]);
  });

  test('works in a pipe, without colour', async () => {
    const { code, stdout, stderr } = await bundledCli(['check', '-'], { stdin: toText(broken()) });
    expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
    expect(stdout).toMatch(
      /^error \[extender-url\] .*\n {2}at: +ConfigMap .*\(<stdin>:\d+\)\n {2}see: .*\n {2}fix: Aim it at port 9444/,
    );
  });

  test.each<[string, (objects: unknown[]) => string | Buffer]>([
    ['documents', toText],
    ['CRLF and a byte-order mark', (objects) => `\ufeff${toText(objects).replaceAll('\n', '\r\n')}`],
    ['a List', (items) => writeYaml({ apiVersion: 'v1', kind: 'List', items })],
  ])('gives the line of each end, also inside a config file: %s', async (_, write) => {
    const text = String(write(broken()));
    const file = join(scratch({ 'a.yaml': text }), 'a.yaml');
    const [finding] = await findings([file]);
    expect(finding).toMatchObject({ file, path: 'data["config.yaml"].extenders[0].urlPrefix' });
    expect(text.split('\n')[finding.line - 1]).toContain('urlPrefix');
    expect(text.split('\n')[finding.related.line - 1]).toContain('--http_bind');
  });

  test('reads JSON, where a config file is one line', async () => {
    const text = JSON.stringify(broken(), null, 1);
    const [finding] = await findings(['-'], text);
    expect(text.split('\n')[finding.line - 1]).toContain('"config.yaml"');
  });

  test('reads a folder at any depth, once, and only its manifests', async () => {
    const folder = scratch({
      'a.yaml': `---\n# none\n---\n${ACCOUNT}`,
      'b/c.json': JSON.stringify(object('v1', 'Secret', 'a')),
      'kustomization.yaml': 'resources: []',
      '.hidden.yaml': '{',
      '.git/d.yaml': '{',
      'notes.md': '{',
    });
    symlinkSync(folder, join(folder, 'b/up'));
    expect(await cli(['check', folder, join(folder, 'a.yaml')])).toEqual({
      code: 0,
      stdout: 'No findings in 2 objects.\n',
      stderr: '',
    });
  });

  test('takes external objects, waivers and the version', async () => {
    const claim = writeYaml(
      object('resource.k8s.io/v1', 'ResourceClaim', 'a', { spec: { devices: { requests: [{ adminAccess: true }] } } }),
    );
    expect(await findings(['-', '--kube-version', '1.33'], claim)).toMatchObject([
      { message: expect.stringContaining('resource.k8s.io/admin-access') },
    ]);
    expect(await findings(['-', '--external', 'Secret/a,Namespace/kube-system'], claim)).toEqual([]);
    expect(await findings(['-', '--waive', 'admin-access-namespace=Labelled by hand.'], claim)).toEqual([]);
  });

  test('writes SARIF', async () => {
    const file = join(scratch({ 'a b.yaml': toText(broken()) }), 'a b.yaml');
    const { code, stdout } = await cli(['check', file, '--format', 'sarif']);
    const { version, runs } = JSON.parse(stdout);
    const [{ tool, results }] = runs;
    expect([code, version, results.map(({ level }: any) => level)]).toEqual([1, '2.1.0', ['error', 'note']]);
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe('extender-url');
    expect(results[0].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: expect.stringMatching(/^file:.*a%20b\.yaml$/) },
      region: { startLine: (await findings([file]))[0].line },
    });
  });

  test.each<[string, string[], string | Buffer, RegExp]>([
    ['broken YAML', ['-'], `${ACCOUNT}---\na: b: c\n`, /<stdin>:7: Not valid YAML/],
    ['an empty pipe', ['-'], '', /No Kubernetes objects in <stdin>/],
    ['only comments and empty Lists', ['-'], '# a\n---\nkind: List\nitems: []', /No Kubernetes objects/],
    ['an error message in place of manifests', ['-'], 'Error: chart not found', /No Kubernetes objects/],
    ['a missing file', ['absent.yaml'], '', /Cannot read absent\.yaml: no such file/],
    ['binary data', ['-'], Buffer.from([0x1f, 0x8b, 0]), /not UTF-8/],
    ['too much', ['-'], Buffer.alloc(MAX_MANIFEST_MIB * 2 ** 20 + 1, '#'), /past \d+ MiB/],
    ['a bad version', ['-', '--kube-version', 'new'], ACCOUNT, /"new" is not a version/],
    ['an unknown HAMi', ['-', '--hami-version', '2.1'], ACCOUNT, /"2.1" is not known. Give one of 2.9, 2.10, 2.11/],
    ['a bad external object', ['-', '--external', 'tls'], ACCOUNT, /Kind\/name/],
    ['a waiver without a reason', ['-', '--waive', 'host-paths='], ACCOUNT, /needs a reason/],
  ])('exits 2 on %s', async (_, args, stdin, message) => {
    expect(await cli(['check', ...args], stdin)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  test('an empty pipe fails beside a good file too', async () => {
    expect((await cli(['check', scratch({ 'a.yaml': ACCOUNT }), '-'])).code).toBe(2);
  });
});

test('text has colour on request, and no control characters from the input', () => {
  const found = checkManifests([service('a\x1b[2J\nb')]);
  expect(formatFindings(found, { colour: false })).toContain('a\\u001b[2J\\u000ab');
  expect(formatFindings(found, { colour: false })).not.toContain('\x1b');
  expect(formatFindings(found, { colour: true })).toContain('\x1b[33mwarning');
  expect(formatFindings([], { colour: true })).toBe('');
});

describe('explain', () => {
  test('lists every rule, and explains each', async () => {
    const { stdout } = await cli(['explain']);
    for (const { id, fix } of RULE_DESCRIPTIONS) {
      expect(stdout).toContain(`  ${id} `);
      expect((await cli(['explain', id])).stdout).toContain(fix);
    }
  });

  test('suggests the nearest id', async () => {
    expect(await cli(['explain', 'hostpaths'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"host-paths"'),
    });
  });
});
