import { readdirSync } from 'node:fs';
import { ApiObject, App, Chart, JsonPatch, Testing, YamlOutputType } from 'cdk8s';
import * as plus from 'cdk8s-plus-28';
import { Hami, HamiProps } from '../../src';
import * as checks from '../../src/checks/run';
import { findObject } from '../../src/testing';
import { scratch } from '../support/command';
import { EXTENDER, fromProps, Install, KUBE_VERSION, PLUGIN } from '../support/hami';

const install = (chart: Chart, props: Partial<HamiProps> = {}) =>
  new Hami(chart, 'hami', { kubeVersion: KUBE_VERSION, onNotice: () => {}, ...props });

function breakService(hami: Hami) {
  const service = hami.node.findAll().find((node) => node instanceof ApiObject && node.kind === 'Service') as ApiObject;
  service.addJsonPatch(JsonPatch.replace('/spec/ports/0/targetPort', 1234));
}

afterEach(() => jest.restoreAllMocks());

describe('app.synth()', () => {
  test.each([YamlOutputType.FILE_PER_CHART, YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE])(
    "fails with the findings of the user's later patch, and writes nothing (output type %d)",
    (yamlOutputType) => {
      const app = new App({ outdir: scratch(), yamlOutputType });
      breakService(install(new Chart(app, 'gpu')));
      expect(() => app.synth()).toThrow(/not consistent[^]*1234[^]*Service kube-system\/hami-scheduler/);
      expect(readdirSync(app.outdir)).toEqual([]);
    },
  );

  test.each([1, 3])('sees a patch that comes after a first synth, among %d charts', (count) => {
    const app = new App({ outdir: scratch() });
    const [first] = Array.from({ length: count }, (_, index) => install(new Chart(app, `c${index}`)));
    app.synth();
    breakService(first);
    expect(() => app.synth()).toThrow(/1234/);
  });

  test('runs the rules twice for each of 100 installs, not once for each pair', () => {
    const runs = jest.spyOn(checks, 'checkManifests');
    const app = new App({ outdir: scratch() });
    for (let index = 0; index < 100; index++) install(new Chart(app, `c${index}`));
    app.synth();
    expect(runs).toHaveBeenCalledTimes(200);
  });

  test('accepts a waived finding', () => {
    const chart = Testing.chart();
    const broken = Testing.chart();
    breakService(install(broken));
    const errors = broken.node.validate().join();
    const waivers = [...new Set(errors.match(/(?<=error \[)[\w-]+/g))].map((rule) => ({
      rule,
      reason: 'A sidecar serves it.',
    }));
    breakService(install(chart, { checks: { waivers } }));
    expect(waivers).not.toEqual([]);
    expect(() => Testing.synth(chart)).not.toThrow();
  });
});

test('warnings go to standard error unless they are asked for', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  new Hami(Testing.chart(), 'hami', { kubeVersion: '1.29' });
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^cdk8s-hami: warning: admissionPolicies: /)]]);
});

test('warns about text that cdk8s would write bare and kubectl would read as a number', () => {
  expect(fromProps({ labels: { mode: '0o755', fine: '0755' } }).told.match(/^warning.*/gm)).toEqual([
    expect.stringMatching(/"0o755".*toYaml/),
  ]);
});

test("takes the Chart's namespace, but not for cluster-scoped kinds", () => {
  const chart = new Chart(Testing.app(), 'gpu', { namespace: 'gpu-system' });
  install(chart);
  expect(findObject(chart, 'Deployment').metadata.namespace).toBe('gpu-system');
  const clusterScoped = chart.toJson().filter(({ kind }) => /^(Cluster|Mutating|Validating)/.test(kind));
  expect(new Set(clusterScoped.map(({ metadata }) => metadata.namespace))).toEqual(new Set([undefined]));
});

describe('with cdk8s-plus', () => {
  test('a component is a subject and a peer', () => {
    const chart = Testing.chart();
    const hami = install(chart);
    const role = new plus.Role(chart, 'reader', { metadata: { namespace: 'ml' } });
    role.allowRead(plus.ApiResource.CONFIG_MAPS);
    role.bind(hami.devicePlugin.serviceAccount);
    const policy = new plus.NetworkPolicy(chart, 'scrape', { metadata: { namespace: 'ml' } });
    policy.addEgressRule(hami.scheduler.podSelector, [plus.NetworkPolicyPort.tcp(hami.scheduler.ports.metrics)]);

    expect(chart).toAllow(hami.devicePlugin, 'list', 'configmaps', { namespace: 'ml' });
    expect(findObject(chart, 'NetworkPolicy').spec.egress).toMatchObject([
      {
        ports: [{ port: 9395 }],
        to: [
          {
            podSelector: { matchLabels: hami.scheduler.podLabels },
            namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'kube-system' } },
          },
        ],
      },
    ]);
    expect(hami.scheduler.service).toEqual({
      name: 'hami-scheduler',
      host: 'hami-scheduler.kube-system.svc',
      ports: { webhook: 443, metrics: 31993 },
    });
  });

  test('an existing account runs the plugin, gets its rights and is the one that the scheduler trusts', () => {
    const chart = Testing.chart();
    const serviceAccount = new plus.ServiceAccount(chart, 'agent', {
      metadata: { name: 'agent', namespace: 'kube-system' },
    });
    install(chart, { devicePlugin: { serviceAccount } });
    const objects = new Install(chart.toJson());
    expect(objects.pod(PLUGIN)).toMatchObject({ serviceAccountName: 'agent', automountServiceAccountToken: true });
    expect(objects.flags(EXTENDER)['--device-plugin-service-account']).toBe('agent');
    expect(chart).toAllow('kube-system/agent', 'patch', 'nodes');
  });

  test('an account in another namespace is refused', () => {
    const chart = Testing.chart();
    const serviceAccount = new plus.ServiceAccount(chart, 'agent', { metadata: { namespace: 'ml' } });
    expect(() => install(chart, { scheduler: { serviceAccount } })).toThrow(
      /ServiceAccount is in ml, and the pods are in kube-system/,
    );
  });
});

test('a component that is switched off says so', () => {
  expect(() => fromProps().hami.mockDevicePlugin).toThrow(/Set mockDevicePlugin.enabled to true/);
});
