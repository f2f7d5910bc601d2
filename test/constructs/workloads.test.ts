import { execFileSync } from 'node:child_process';
import type { HamiProps } from '../../src';
import { EXTENDER, fromProps, MONITOR, PLUGIN } from '../support/hami';

const MOCK = 'hami-mock-dp-cntr';

describe('a change of config rolls exactly the pods that read it', () => {
  const templates = (props: Partial<HamiProps>) => {
    const install = fromProps({ mockDevicePlugin: true, ...props });
    return [EXTENDER, PLUGIN, MOCK].map((name) => [name, JSON.stringify(install.template(name))]);
  };
  const patch = [{ op: 'replace', path: '/data/config.json', value: '{}' }] as const;

  test.each<[string, Partial<HamiProps>, string[]]>([
    ['the node config', { devicePlugin: { nodeConfig: [{ name: 'a', devicesplitcount: 2 }] } }, [PLUGIN]],
    ["kube-scheduler's config", { scheduler: { extenderTimeoutSeconds: 45 } }, [EXTENDER]],
    ['the device config', { devices: { nvidia: { deviceSplitCount: 4 } } }, [EXTENDER, PLUGIN, MOCK]],
    [
      'a patched ConfigMap',
      { patches: [{ target: { kind: 'ConfigMap', name: 'hami-device-plugin' }, patch }] },
      [PLUGIN],
    ],
    ['a label', { labels: { team: 'ml' } }, []],
  ])('%s', (_, props, rolled) => {
    const before = new Map(templates({}) as [string, string][]);
    expect(templates(props).flatMap(([name, text]) => (before.get(name) === text ? [] : [name]))).toEqual(rolled);
  });
});

describe('a port below 1024', () => {
  test('is opened to the unprivileged user', () => {
    expect(fromProps({ scheduler: { port: 443 } }).pod(EXTENDER).securityContext).toMatchObject({
      runAsNonRoot: true,
      sysctls: [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '443' }],
    });
  });

  test('takes root on the host network, with a warning', () => {
    const install = fromProps({ scheduler: { port: 443, hostNetwork: true } });
    expect(install.pod(EXTENDER).securityContext.sysctls).toBeUndefined();
    expect(install.container(EXTENDER).securityContext).toMatchObject({
      runAsUser: 0,
      capabilities: { add: ['NET_BIND_SERVICE'] },
    });
    expect(install.told).toMatch(/runs as root/);
  });
});

describe('the NetworkPolicy', () => {
  const ingress = (networkPolicy: object) =>
    fromProps({ scheduler: { port: 8443, networkPolicy } }).find('NetworkPolicy').spec.ingress;

  test("admits the plugin and the API server to the listener's port, and anyone to metrics", () => {
    expect(ingress({ apiServerCidrs: ['192.0.2.0/28'] })).toEqual([
      {
        ports: [{ protocol: 'TCP', port: 'https' }],
        from: [
          { podSelector: { matchLabels: fromProps().hami.devicePlugin.podLabels } },
          { namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'kube-system' } } },
          { ipBlock: { cidr: '192.0.2.0/28' } },
        ],
      },
      { ports: [{ protocol: 'TCP', port: 9395 }] },
    ]);
  });

  test('narrows metrics, and takes an empty list as nobody', () => {
    const metricsFrom = [{ namespaceSelector: { matchLabels: { team: 'observability' } } }];
    expect(ingress({ metricsFrom })[1].from).toEqual(metricsFrom);
    expect(ingress({ metricsFrom: [] })).toHaveLength(1);
  });

  test('warns without addresses', () => {
    expect(fromProps({ scheduler: { networkPolicy: true } }).told).toMatch(
      /warning: .*webhook may be cut off.*apiServerCidrs/,
    );
  });
});

describe("the user's text stays text", () => {
  const hostRoot = `/opt/it's $(HOME) \`id\` "a"; b`;
  const install = fromProps({ devicePlugin: { hostRoot, gpuOperatorWait: { hostPath: hostRoot } }, selinux: true });

  test('in the shell line that installs the library', () => {
    const line = install
      .container(PLUGIN)
      .lifecycle.postStart.exec.command[2].replace('/k8s-vgpu/bin/vgpu-init.sh', 'printf "%s|"');
    expect(execFileSync('sh', ['-c', line], { encoding: 'utf8' })).toBe(`${hostRoot}/vgpu/|`);
  });

  test("in the init containers' scripts, which never hold it", () => {
    for (const { command } of install.pod(PLUGIN).initContainers) expect(command[2]).not.toContain('/opt');
    expect(install.container('selinux-relabel').command).toContain(`${hostRoot.replace('$', '$$$$')}/vgpu`);
  });

  test('in variables, which the kubelet would expand', () => {
    expect(install.env(MONITOR).HOOK_PATH).toBe(`/opt/it's $$(HOME) \`id\` "a"; b/vgpu`);
  });

  test('in embedded YAML', () => {
    const config = fromProps({
      namespace: 'no',
      scheduler: { name: '1e3' },
      devices: { nvidia: { runtimeClassName: 'on' } },
    });
    expect(config.file('config.yaml').leaderElection).toMatchObject({ resourceName: '1e3', resourceNamespace: 'no' });
    expect(config.file('device-config.yaml').nvidia.runtimeClassName).toBe('on');
  });
});

describe('vendors', () => {
  test('one that is switched off leaves both configs and the webhook', () => {
    const install = fromProps({ devices: { amd: { enabled: false } } });
    expect(JSON.stringify(install.objects)).not.toContain('amd.com');
  });

  test.each(['ascend', 'iluvatar'])('%s gets its flag and its resources when enabled', (vendor) => {
    const domain = vendor === 'ascend' ? 'huawei.com/' : 'iluvatar.ai/';
    const [off, on] = [false, true].map((enabled) => fromProps({ devices: { [vendor]: { enabled } } }));
    expect([off, on].map((install) => install.flags(EXTENDER)[`--enable-${vendor}`])).toEqual([undefined, 'true']);
    expect([off, on].map((install) => install.managedResources.some((name) => name.startsWith(domain)))).toEqual([
      false,
      true,
    ]);
  });

  test('a renamed resource is renamed everywhere', () => {
    const install = fromProps({ hamiVersion: '2.10', devices: { kunlun: { resourceCountName: 'example.com/xpu' } } });
    expect(install.managedResources).toContain('example.com/xpu');
    expect(JSON.stringify(install.objects)).not.toContain('kunlunxin.com/xpu');
  });

  test("the webhook also guards resources that a vendor's own plugin advertises", () => {
    const install = fromProps();
    expect(install.managedResources).not.toContain('mthreads.com/sgpu-memory');
    expect(install.webhooks[0].matchConditions[0].expression).toContain('mthreads.com/sgpu-memory');
  });

  test("Ascend's settings stand where each release reads them", () => {
    const devices = {
      overwriteEnv: true,
      ascend: { enabled: true, runtimeClassName: 'ascend', hamiVnpuMode: 'hami-core' },
    } as const;
    const [old, current] = ['2.10', '2.11'].map(
      (hamiVersion) => fromProps({ hamiVersion, devices }).file('device-config.yaml').vnpus,
    );
    expect([old.hamiVnpuCore, old.configs[0].runtimeClassName, old.configs[0].overwriteEnv]).toEqual([
      true,
      'ascend',
      true,
    ]);
    expect(current).toMatchObject({ hamiVnpuMode: 'hami-core', runtimeClassName: 'ascend', overwriteEnv: true });
    expect(current.configs[0]).not.toHaveProperty('runtimeClassName');
  });

  test('the mock plugin 1.0.1 gets the list of chips that it can read', () => {
    const install = fromProps({ mockDevicePlugin: true });
    const { name } = install.mounts(MOCK)['/device-config.yaml'].configMap;
    expect(install.find('ConfigMap', name).data['device-config.yaml']).toMatch(/^vnpus:\n {2}- chipName/m);
    const newer = fromProps({ mockDevicePlugin: { image: { tag: '1.1.0' } } });
    expect(newer.mounts(MOCK)['/device-config.yaml'].configMap.name).toBe('hami-scheduler-device');
  });
});

test('HAMi 2.10 gets no flag that it would exit on', () => {
  const install = fromProps({ hamiVersion: '2.10' });
  expect(Object.keys({ ...install.flags(EXTENDER), ...install.flags(PLUGIN) }).join()).not.toMatch(
    /device-plugin-|extender-bind|profiling|affinity|capacity/,
  );
  expect(install.webhooks.flatMap(({ rules }) => rules[0].operations)).not.toContain('UPDATE');
});

test("the user's variable replaces ours instead of doubling it", () => {
  const { env } = fromProps({ devicePlugin: { extraEnv: [{ name: 'PASS_DEVICE_SPECS', value: 'false' }] } }).container(
    PLUGIN,
  );
  expect(env.filter(({ name }: any) => name === 'PASS_DEVICE_SPECS')).toEqual([
    { name: 'PASS_DEVICE_SPECS', value: 'false' },
  ]);
});
