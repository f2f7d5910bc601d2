// Which installs confine the scheduler and certgen, and where their pods prefer to run.
// test/cluster/policies tries the policies on real servers.
import { EXTENDER, fromProps, PLUGIN } from '../support/hami';

type Props = Parameters<typeof fromProps>[0];

const controllerPolicies = (props: Props) =>
  fromProps(props)
    .all('ValidatingAdmissionPolicy')
    .map(({ metadata }) => metadata.name)
    .filter((name) => /^hami-(scheduler|admission)-/.test(name));
const SCHEDULER = ['hami-scheduler-updates', 'hami-scheduler-no-other-writes'];
const ALL = [...SCHEDULER, 'hami-admission-secret', 'hami-admission-ca-bundle'];

test.each<[string, Props, string[]]>([
  ['the default install', {}, ALL],
  ['an install without a plugin', { devicePlugin: { enabled: false } }, ALL],
  ['cert-manager', { tls: { source: 'cert-manager' } }, SCHEDULER],
  [
    'a certificate for /refit alone',
    { webhook: { enabled: false }, devicePlugin: { numaRefit: true } },
    ALL.slice(0, 3),
  ],
  ['no policies', { admissionPolicies: { enabled: false } }, []],
  ['Kubernetes 1.29', { kubeVersion: '1.29', devicePlugin: { enabled: false } }, []],
])('the policies of %s', (_, props, names) => {
  expect(controllerPolicies(props)).toEqual(names);
});

test("certgen's policy follows the Secret's name, and the scheduler's follows an existing ServiceAccount", () => {
  const install = fromProps({
    webhook: { url: 'https://hami.example.com/webhook' },
    scheduler: { serviceAccount: 'mine' },
  });
  const { secretName } = install.template(EXTENDER).spec.volumes[0].secret;
  const specOf = (name: string) => install.find('ValidatingAdmissionPolicy', name).spec;
  expect(secretName).toMatch(/-[0-9a-f]{8}$/);
  expect(specOf('hami-admission-secret').validations[0].expression).toContain(`'${secretName}'`);
  expect(specOf('hami-scheduler-updates').matchConditions[0].expression).toContain(":mine'");
});

describe.each([EXTENDER, 'create', 'patch'])('the pod of %s', (container) => {
  const affinityOf = (props: Props) => fromProps(props).template(container).spec.affinity;
  const avoidedLabels = (props: Props) =>
    affinityOf(props)
      .nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution.flatMap(
        ({ preference }: any) => preference.matchExpressions,
      )
      .map(({ key, operator, values }: any) => `${key} ${operator} ${values}`);

  test("avoids each label that selects a plugin's nodes, but not their operating system", () => {
    expect(avoidedLabels({})).toEqual(['gpu NotIn on']);
    expect(
      avoidedLabels({
        devicePlugin: { nodeSelector: { pool: 'gpu', 'kubernetes.io/os': 'linux' } },
        mockDevicePlugin: { nodeSelector: { pool: 'gpu', mock: 'true' } },
      }),
    ).toEqual(['pool NotIn gpu', 'mock NotIn true']);
    expect(avoidedLabels({ devicePlugin: { enabled: false } })).toBeUndefined();
  });

  test("each part of the user's affinity replaces that part alone", () => {
    const own = (affinity: object): Props => ({ scheduler: { affinity }, tls: { source: 'certgen', affinity } });
    expect(affinityOf(own({ nodeAffinity: {} }))).toEqual({ ...affinityOf({}), nodeAffinity: {} });
    expect(affinityOf(own({ podAntiAffinity: {} }))).toEqual({ ...affinityOf({}), podAntiAffinity: {} });
  });
});

test('the plugin avoids nothing', () => {
  expect(fromProps().template(PLUGIN).spec.affinity).toBeUndefined();
});
