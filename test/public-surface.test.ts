// Released programs depend on all of this. A line may be added to these snapshots, but none changed or removed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import ts from 'typescript';
import { Api, isHidden, ROOT } from '../scripts/reference/api';
import { referenceFiles } from '../scripts/reference/files';
import { RULES } from '../src/checks/rules';
import { LIVE_KEYS } from '../src/values/keys/live';
import { cli } from './support/command';
import { NOTICES } from '../src/settings/notice-ids';

const api = new Api();

test('exports', () => {
  const names = api.exports.map(
    ([entryPoint, symbols]) =>
      `${entryPoint}\n${symbols
        .map(({ name }) => `  ${name}`)
        .sort()
        .join('\n')}`,
  );
  expect(names.join('\n')).toMatchSnapshot();
});

test('members of the exported types', () => {
  const lines = api.reachableFrom(api.exports.flatMap(([, symbols]) => symbols)).flatMap((declaration) => {
    if (!ts.isInterfaceDeclaration(declaration) && !ts.isClassDeclaration(declaration)) return [];
    return [...declaration.members]
      .filter((member) => member.name && !isHidden(member))
      .map(
        (member: any) =>
          `${declaration.name!.text}.${member.name.getText()}${member.questionToken ? '?' : ''}: ${member.type?.getText().replace(/\s+/g, ' ') ?? ''}`,
      );
  });
  expect(lines.sort().join('\n')).toMatchSnapshot();
});

test('commands and flags, each command with an example', async () => {
  const commands = (await cli(['--help'])).stdout.split('Commands:')[1].match(/(?<=^ {2})(?!help|cdk8s)[a-z]+/gm)!;
  const lines = [];
  for (const command of commands.sort()) {
    const { stdout } = await cli([command, '--help']);
    expect(stdout).toMatch(new RegExp(`Examples?:\\n[^]*cdk8s-hami ${command}`));
    lines.push(
      ...stdout
        .match(/(?<=^ {2})(-\w, )?--[\w-]+/gm)!
        .map((flag) => `${command} ${flag}`)
        .sort(),
    );
  }
  expect(lines.join('\n')).toMatchSnapshot();
});

test('rule ids', () => {
  expect(
    RULES.map(({ id }) => id)
      .sort()
      .join('\n'),
  ).toMatchSnapshot();
});

test('notice ids, none of which is a rule id', () => {
  expect(Object.keys(NOTICES).sort().join('\n')).toMatchSnapshot();
  expect(RULES.filter(({ id }) => id in NOTICES)).toEqual([]);
});

describe('the generated references', () => {
  const files = referenceFiles(api);

  test.each(Object.keys(files))('%s is current: run `npm run reference`', (path) => {
    expect(readFileSync(join(ROOT, path), 'utf8') === files[path]).toBe(true);
  });

  test('every key is described, and its prop states a default', () => {
    const lacking = Object.entries(LIVE_KEYS).filter(([, { own, prop }]) => {
      const { description, defaultValue } = own
        ? { defaultValue: 'in the description', ...own }
        : api.documentation(api.hamiProp(prop!));
      return !description || !defaultValue;
    });
    // These are required.
    expect(lacking.map(([key]) => key)).toEqual([
      'kubeVersion',
      'scheduler.tls.existingSecret',
      'tenants.namespaceSelector',
    ]);
  });

  test("the values schema takes people's files, and finds their slips", () => {
    const accepts = new Ajv({ strict: false }).compile(JSON.parse(files['values.schema.json']));
    const good = {
      resourceName: 'a.io/gpu',
      scheduler: {
        overwriteEnv: 'false',
        kubeQPS: '',
        replicas: 2,
        extender: { image: 'a/b' },
        defaultSchedulerPolicy: { gpuSchedulerPolicy: 'spread' },
      },
      devicePlugin: { extraEnvs: {}, nvidiaNodeSelector: { gpu: null }, tolerations: [{ operator: 'Exists' }] },
    };
    const slips = [{ schedular: {} }, { scheduler: { replicas: 'two' } }, { devicePlugin: { migStrategy: 'all' } }];
    expect([good, ...slips].map((values) => accepts(values))).toEqual([true, false, false, false]);
  });
});
