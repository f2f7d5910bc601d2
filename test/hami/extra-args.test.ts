import { EXTENDER, fromProps, fromValues, MONITOR, PLUGIN, propErrors } from '../support/hami';

const copies = (install: ReturnType<typeof fromProps>, container: string, flag: string) =>
  install.container(container).command.filter((arg: string) => arg.replace(/=.*/s, '') === flag);

test.each([
  [['--mig-strategy=mixed']],
  [['--mig-strategy', 'mixed']],
  [['-mig-strategy=single', '--mig-strategy=mixed']],
])('%j replaces the generated flag, which is emitted once', (args) => {
  const install = fromProps({ devicePlugin: { extraArgs: [...args, '-v=2'] } });
  expect(install.container(PLUGIN).command.slice(2)).toEqual([
    '--mig-strategy=mixed',
    '--disable-core-limit=false',
    '--report-node-capacity=false',
    '-v=2',
  ]);
  expect(install.told).toMatch(
    /^warning: devicePlugin.extraArgs\[0\]: This replaces the generated --mig-strategy=none. Set devicePlugin.migStrategy instead/,
  );
});

test('a switch without a value does not swallow the next argument', () => {
  const install = fromProps({ devicePlugin: { extraArgs: ['--disable-core-limit', '-v=2'] } });
  expect(install.flags(PLUGIN)).toMatchObject({ '--disable-core-limit': 'true', '-v': '2' });
});

test('node labels add up, as the extender reads two copies', () => {
  const install = fromProps({
    scheduler: { nodeLabelSelector: { gpu: 'on' }, extender: { extraArgs: ['--node-label-selector=zone=a'] } },
  });
  expect(copies(install, EXTENDER, '--node-label-selector')).toEqual(['--node-label-selector=gpu=on,zone=a']);
});

test("a variable in the user's value is still expanded by the kubelet", () => {
  const install = fromProps({
    devicePlugin: { extraArgs: ['--mig-strategy=$(MIG)'], extraEnv: [{ name: 'MIG', value: 'mixed' }] },
  });
  expect(copies(install, PLUGIN, '--mig-strategy')).toEqual(['--mig-strategy=$(MIG)']);
});

test.each([
  [{ scheduler: { extender: { extraArgs: ['--scheduler-name=hami-scheduler'] } } }, EXTENDER, '--scheduler-name', 1],
  [{ scheduler: { extender: { extraArgs: ['--leader-elect'] } } }, EXTENDER, '--leader-elect', 1],
  [{ scheduler: { extender: { extraArgs: ['--enable-ascend=false'] } } }, EXTENDER, '--enable-ascend', 0],
  [{ scheduler: { kubeScheduler: { extraArgs: ['--leader-elect=true'] } } }, 'kube-scheduler', '--leader-elect', 0],
  [
    { devicePlugin: { monitor: { extraArgs: ['--metrics-bind-address', ':9394'] } } },
    MONITOR,
    '--metrics-bind-address',
    1,
  ],
])('a flag equal to ours is harmless: %j', (props, container, flag, count) => {
  const install = fromProps(props);
  expect(copies(install, container, flag)).toHaveLength(count);
  expect(install.container(container).command).not.toContain(':9394');
  expect(install.hami.notices).toMatchObject([{ severity: 'warning', id: 'repeated-flag' }]);
});

test('another value is refused where other objects depend on the flag', () => {
  expect(propErrors({ scheduler: { extender: { extraArgs: ['-v=2', '--enable-ascend'] } } })).toEqual([
    'scheduler.extender.extraArgs[1]: --enable-ascend is generated, and other objects depend on it. Set devices.ascend.enabled instead.',
  ]);
});

test('the warning names the key and the line of a values file', async () => {
  const { stderr } = await fromValues('devicePlugin:\n  extraArgs:\n    - --disable-core-limit=true\n');
  expect(stderr).toMatch(
    /1.yaml:3: devicePlugin.extraArgs\[0\]: .* Set devicePlugin.disablecorelimit instead. \[repeated-flag\]/,
  );
});
