// The command saves work where it can. Each short cut must give what the long way does.
import { ApiObject, Lazy, Testing } from 'cdk8s';
import fc from 'fast-check';
import { NodeAgentPolicy } from '../../src';
import { resolveInstallation } from '../../src/hami/installation';
import { synthesise } from '../../src/hami/synthesise';
import { finish } from '../../src/kube/finish';
import { parseEmbedded } from '../../src/manifest/embedded';
import { jsonBytes, jsonBytesAtMost } from '../../src/manifest/limits';
import { Resource } from '../../src/manifest/resource';
import { Report } from '../../src/settings/report';
import { toJson } from '../../src/yaml/node';
import { parseYaml } from '../../src/yaml/parse';
import { fromProps, KUBE_VERSION } from '../support/hami';
import { SHAPES } from '../support/shapes';

const RUNS = { numRuns: 500, seed: 1 };

function byTheCommand(props: object) {
  const report = new Report<any>();
  return synthesise(resolveInstallation({ kubeVersion: KUBE_VERSION, ...props }, report), report);
}

describe.each(Object.entries(SHAPES))('%s', (_, props) => {
  test("the command's objects are the library's, with their keys in the same order", () => {
    expect(JSON.stringify(byTheCommand(props), null, 1)).toBe(JSON.stringify(fromProps(props).objects, null, 1));
  });

  test('the checks see what each config file says', () => {
    const files = byTheCommand(props).flatMap((object) => new Resource(object).get('data').entries);
    expect(files.length).toBeGreaterThan(0);
    for (const [, file] of files) {
      expect(parseEmbedded(file)).toHaveProperty('value', toJson(parseYaml(file.text!)[0]!));
    }
  });
});

test('CDK8S_DISABLE_SORT has the same effect on the command as on the library', () => {
  const sorted = JSON.stringify(byTheCommand({}));
  const environment = jest.replaceProperty(process, 'env', { ...process.env, CDK8S_DISABLE_SORT: '1' });
  const [command, library] = [byTheCommand({}), fromProps().objects].map((objects) => JSON.stringify(objects));
  environment.restore();
  expect(command).toBe(library);
  expect(command).not.toBe(sorted);
});

test('any manifest is finished as cdk8s does it', () => {
  const key = fc.constantFrom('b', 'a', 'B', '10', '9', 'é', 'value', 'resolve', 'metadata');
  const { data } = fc.letrec((self) => ({
    data: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom<unknown>('', 'x', 0, 1.5, false, null, undefined),
      fc.array(self('data'), { maxLength: 3 }),
      fc.dictionary(key, self('data'), { noNullPrototype: true }),
      self('data').map((value) => Lazy.any({ produce: () => value })),
    ),
  }));
  const texts = fc.option(fc.dictionary(key, fc.constantFrom('', 'x'), { noNullPrototype: true }), { nil: undefined });
  fc.assert(
    fc.property(data, data, texts, texts, (spec, also, labels, annotations) => {
      const manifest = { spec, kind: 'A', also, apiVersion: 'v1', metadata: { name: 'a', labels, annotations } };
      const expected = new ApiObject(Testing.chart(), 'a', manifest).toJson();
      expect(JSON.stringify(finish(manifest))).toBe(JSON.stringify(expected));
    }),
    RUNS,
  );
});

test("a plugin's policies are those of a NodeAgentPolicy, whichever install came before", () => {
  for (const namespace of ['one', 'other']) {
    const policies = fromProps({ namespace, mockDevicePlugin: true })
      .all('ValidatingAdmissionPolicy')
      .filter(({ metadata }) => metadata.name.startsWith('hami-mock-device-plugin'));
    const chart = Testing.chart();
    new NodeAgentPolicy(chart, 'mock', {
      name: 'hami-mock-device-plugin',
      kubeVersion: KUBE_VERSION,
      serviceAccount: { name: 'hami-mock-device-plugin', namespace },
      labels: policies[0].metadata.labels,
      remedy:
        'If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami; if not, suspect the node.',
    });
    expect(policies).toEqual(chart.toJson().filter(({ kind }) => kind === 'ValidatingAdmissionPolicy'));
  }
});

test("the bound on an object's size is never below its size", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => jsonBytesAtMost(value) >= jsonBytes(value)),
    { ...RUNS, examples: [[{ '\0\0': ['\u0001'.repeat(99)] }], [Array(99).fill(-0.0000012345678901234567)]] },
  );
});
