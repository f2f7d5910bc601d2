import { stripVTControlCharacters } from 'node:util';
import { Chart } from 'cdk8s';
import { parse } from 'yaml';
import { findObject, manifestSerializer } from '../../src/testing';
import { fromProps } from '../support/hami';

const { objects, hami } = fromProps();

function failureOf(assertion: () => void): string {
  try {
    assertion();
  } catch (error) {
    return stripVTControlCharacters((error as Error).message);
  }
  return 'passed';
}

describe('manifestSerializer', () => {
  const print = (value: unknown, options = {}) => manifestSerializer(options).serialize(value);

  test('prints YAML that is the object, under a title', () => {
    const service = findObject(objects, 'Service', 'hami-scheduler');
    expect(print(service)).toMatch(
      /^# Service kube-system\/hami-scheduler\napiVersion: v1\nkind: Service\nmetadata:\n {2}name: /,
    );
    expect(parse(print(service))).toEqual(service);
  });

  test('does not depend on the order of objects or keys', () => {
    const reversed = objects.toReversed().map((object) => Object.fromEntries(Object.entries(object).reverse()));
    expect(print(reversed)).toBe(print(objects));
  });

  test('with both masks, a bump of every image changes nothing', () => {
    const bumped = fromProps({
      kubeVersion: 'v1.34.9',
      hamiVersion: '2.11.4',
      tls: { source: 'certgen', image: { tag: 'v1.7.0' } },
    }).objects;
    const masks = { maskChecksums: true, maskVersions: true };
    expect(print(bumped, masks)).toBe(print(objects, masks));
    expect(print(bumped, { maskVersions: true })).not.toBe(print(objects, { maskVersions: true }));
    expect(print(bumped, { maskChecksums: true })).not.toBe(print(objects, { maskChecksums: true }));
  });

  test("keeps a registry's port and an untagged image", () => {
    const pod = {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'p' },
      spec: [{ image: 'r:5000/a:1' }, { image: 'r:5000/a' }],
    };
    expect(parse(print(pod, { maskVersions: true })).spec).toEqual([
      { image: 'r:5000/a:<version>' },
      { image: 'r:5000/a' },
    ]);
  });

  test('takes a Chart', () => {
    const chart = Chart.of(hami);
    expect([manifestSerializer().test(chart), print(chart)]).toEqual([true, print(objects)]);
  });

  test('leaves other values to jest', () => {
    expect([[], {}, 'text', null, [objects[0], 1], objects].map(manifestSerializer().test)).toEqual([
      false,
      false,
      false,
      false,
      false,
      true,
    ]);
  });
});

describe('findObject', () => {
  test('finds by kind, by name, by namespace, and a Job without its hash', () => {
    expect(findObject(objects, 'DaemonSet').spec.template.spec?.hostPID).toBe(true);
    expect(findObject(objects, 'Role', 'default/hami-device-plugin-events').rules).toHaveLength(1);
    expect(findObject(objects, 'Job', 'hami-admission-patch').spec.template.spec?.containers[0].name).toBe('patch');
  });

  test('says what there is', () => {
    expect(() => findObject(objects, 'Service', 'scheduler')).toThrow(
      /no Service scheduler. There is:\n {2}Service kube-system\/hami-scheduler\n/,
    );
    expect(() => findObject(objects, 'Service')).toThrow(/More than one object is Service/);
    expect(() => findObject('text' as any, 'Service')).toThrow(/Expected a Chart or a list/);
  });
});

describe('toBeConsistent', () => {
  test('fails with the findings', () => {
    const broken = objects.filter(({ metadata }) => metadata.name !== 'hami-scheduler-device');
    expect(failureOf(() => expect(broken).toBeConsistent())).toMatch(
      /error \[[\w-]+\] .*hami-scheduler-device[^]*fix:/,
    );
    expect(failureOf(() => expect(objects).not.toBeConsistent())).toMatch(/the objects are consistent/);
  });

  test('takes warnings as failures only when strict', () => {
    const unconfined = fromProps({ admissionPolicies: { enabled: false } }).objects;
    expect(unconfined).toBeConsistent();
    expect(failureOf(() => expect(unconfined).toBeConsistent({ strict: true }))).toMatch(
      /warning \[agent-unconfined\]/,
    );
  });
});

describe('toAllow', () => {
  test('a failure lists what the account may do instead', () => {
    expect(failureOf(() => expect(objects).toAllow(hami.devicePlugin, 'delete', 'nodes'))).toMatch(
      /kube-system\/hami-device-plugin can delete nodes across the cluster. On nodes it may:\n {2}get, patch .*ClusterRoleBinding hami-device-plugin/,
    );
  });

  test('a failure of .not names the binding', () => {
    expect(failureOf(() => expect(objects).not.toAllow(hami.devicePlugin, 'patch', 'nodes'))).toMatch(
      /by ClusterRoleBinding hami-device-plugin, to the role hami-device-plugin-monitor/,
    );
  });

  test.each(['resourceclaims/status.resource.k8s.io', 'resourceclaims.resource.k8s.io/status'])(
    'reads %s',
    (resource) => {
      const role = structuredClone(findObject(objects, 'ClusterRole', 'hami-device-plugin-monitor'));
      role.rules = [{ apiGroups: ['resource.k8s.io'], resources: ['resourceclaims/status'], verbs: ['patch'] }];
      expect([...objects, role]).toAllow(hami.devicePlugin, 'patch', resource);
    },
  );

  test.each<[string, string, object, RegExp]>([
    ['get', 'secret', {}, /not a core resource/],
    ['Get', 'secrets', {}, /not a verb/],
    ['update', 'mutatingwebhookconfigurations', { name: 'hami-webhook' }, /with its group/],
    ['create', 'secrets', {}, /cannot create secrets anywhere, but it can/],
    ['get', 'secrets', { namespace: 'kube-system' }, /but it can/],
  ])('.not does not pass on %s %s %j', (verb, resource, scope, message) => {
    expect(failureOf(() => expect(objects).not.toAllow('kube-system/hami-admission', verb, resource, scope))).toMatch(
      message,
    );
  });

  test('.not cannot pass on a misspelt account, or on a role that is not there to read', () => {
    expect(failureOf(() => expect(objects).not.toAllow('kube-system/hami-plugin', 'get', 'secrets'))).toMatch(
      /no account kube-system\/hami-plugin/,
    );
    const binding = {
      ...findObject(objects, 'ClusterRoleBinding', 'hami-device-plugin'),
      metadata: { name: 'more', annotations: { 'cdk8s-hami/external': 'ClusterRole/made-elsewhere' } },
      roleRef: { kind: 'ClusterRole', name: 'made-elsewhere' },
    };
    expect(failureOf(() => expect([...objects, binding]).not.toAllow(hami.devicePlugin, 'get', 'secrets'))).toMatch(
      /Cannot tell.*made-elsewhere/,
    );
  });
});
