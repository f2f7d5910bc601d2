import { toYaml } from '../../src';
import { fromProps, SOME_CA } from '../support/hami';
import { SHAPES } from '../support/shapes';

describe.each(Object.entries(SHAPES))('%s', (name, props) => {
  test('matches its snapshot', () => {
    const baseline = name === 'default' ? [] : fromProps().objects.map((object) => JSON.stringify(object));
    // Only what differs from the default. The CA is Node's, and changes with it.
    const changed = fromProps(props).objects.filter((object) => !baseline.includes(JSON.stringify(object)));
    const text = JSON.stringify(changed).replace(/"caBundle":"[^"]+"/g, '"caBundle":"<ca>"');
    expect(JSON.parse(text)).toMatchSnapshot();
  });

  test('is consistent, the same each time, and holds no private key', () => {
    const { objects } = fromProps(props);
    expect(objects).toBeConsistent();
    expect(toYaml(fromProps(props).objects)).toBe(toYaml(objects));
    expect(objects.map(({ kind }) => kind)).not.toContain('Secret');
  });
});

test.each(['2.10', '2.11'])('the default install of HAMi %s gives no warning', (hamiVersion) => {
  const { objects, notices } = fromProps({ hamiVersion });
  expect(objects).toBeConsistent({ strict: true });
  expect(notices.filter(({ severity }) => severity === 'warning')).toEqual([]);
});

test('an existing CA reaches both webhook entries', () => {
  const { webhooks } = fromProps(SHAPES['an existing Secret, port 443 and NodePorts']);
  const bodies = webhooks.map(({ clientConfig }) =>
    Buffer.from(clientConfig.caBundle, 'base64').toString().replace(/\s/g, ''),
  );
  expect(bodies).toEqual([SOME_CA, SOME_CA].map((pem) => pem.replace(/\s/g, '')));
});

describe.each(['2.10', '2.11'])("HAMi %s keeps what a release of HAMi's own chart cannot change", (hamiVersion) => {
  const install = fromProps({ hamiVersion, release: 'gpu' });
  const selector = (component: string) => ({
    'app.kubernetes.io/component': component,
    'app.kubernetes.io/name': 'hami',
    'app.kubernetes.io/instance': 'gpu',
  });

  test('selectors', () => {
    expect(install.find('Deployment', 'gpu-hami-scheduler').spec.selector).toEqual({
      matchLabels: selector('hami-scheduler'),
    });
    expect(install.find('DaemonSet', 'gpu-hami-device-plugin').spec.selector).toEqual({
      matchLabels: selector('hami-device-plugin'),
    });
  });

  test('roleRefs', () => {
    const bindings = [...install.all('ClusterRoleBinding'), ...install.all('RoleBinding')];
    expect(bindings.map(({ kind, metadata, roleRef }) => `${kind} ${metadata.name} ${roleRef.name}`)).toEqual(
      expect.arrayContaining([
        'ClusterRoleBinding gpu-hami-scheduler gpu-hami-scheduler',
        'ClusterRoleBinding gpu-hami-scheduler-kube system:kube-scheduler',
        'ClusterRoleBinding gpu-hami-scheduler-volume system:volume-scheduler',
        'ClusterRoleBinding gpu-hami-device-plugin gpu-hami-device-plugin-monitor',
        'ClusterRoleBinding gpu-hami-admission gpu-hami-admission',
        'RoleBinding gpu-hami-scheduler gpu-hami-scheduler',
        'RoleBinding gpu-hami-admission gpu-hami-admission',
      ]),
    );
  });
});
