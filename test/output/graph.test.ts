import { toYaml } from '../../src';
import { cli } from '../support/command';
import { fromProps } from '../support/hami';

async function draw(objects: any[]) {
  const { code, stdout } = await cli(['graph', '-'], toYaml(objects));
  expect(code).toBe(0);
  const label = (id: string) => new RegExp(`^  ${id}\\W+"(.*)"`, 'm').exec(stdout)![1].replaceAll('<br>', ' ');
  const links = [...stdout.matchAll(/^ {2}(n\d+) (--[>x])(?:\|"(.*)"\|)? (n\d+)$/gm)];
  return {
    stdout,
    links: links.map(
      ([, from, arrow, text = '', to]) => `${label(from)} ${arrow} ${label(to)}: ${text.replaceAll('<br>', ', ')}`,
    ),
  };
}

const refit = () =>
  fromProps({ devicePlugin: { numaRefit: true }, scheduler: { networkPolicy: { apiServerCidrs: ['192.0.2.0/28'] } } });

test('shows who calls whom, on which port, as which account and through which policy', async () => {
  const { links, stdout } = await draw(refit().objects);
  expect(links).toEqual(
    expect.arrayContaining([
      'API server --> Service hami-scheduler: webhook :443, vgpu.hami.io: Fail, other.vgpu.hami.io: Ignore',
      'DaemonSet hami-device-plugin --> Service hami-scheduler: refit :443, as hami-device-plugin',
      'Service hami-scheduler --> Deployment hami-scheduler: :443 to :9443, through NetworkPolicy hami-scheduler',
      'Deployment hami-scheduler --> Deployment hami-scheduler: filter, bind :9444',
      expect.stringMatching(
        /^DaemonSet hami-device-plugin --> Admission policies ...own-node.*: as hami-device-plugin$/,
      ),
    ]),
  );
  expect(stdout).not.toContain('stroke');
});

test.each<[string, (install: ReturnType<typeof refit>) => unknown, RegExp]>([
  [
    'a Service',
    (install) => (install.find('Service', 'hami-device-plugin-monitor').spec.ports[0].targetPort = 1),
    /^Service hami-device-plugin-monitor --x .*error: service-target-port/,
  ],
  [
    'a role',
    (install) => install.find('ClusterRole', 'hami-device-plugin-monitor').rules.pop(),
    /^DaemonSet hami-device-plugin --x Admission.*error: rbac-missing/,
  ],
])('marks a fault in %s on that link alone', async (_, damage, link) => {
  const install = refit();
  damage(install);
  const { links, stdout } = await draw(install.objects);
  expect(links.filter((line) => /error:/.test(line))).toEqual([expect.stringMatching(link)]);
  expect(stdout).toContain(`linkStyle ${links.findIndex((line) => link.test(line))} stroke:#d1242f`);
});

test("draws what is not HAMi's, keeps names as text, and shows a finding that is on no link", async () => {
  const name = 'a"]-->|<b>#';
  const { links, stdout } = await draw([
    { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { selector: { a: 'b' }, ports: [{ port: 80 }] } },
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingAdmissionPolicy',
      metadata: { name: 'alone' },
      spec: {},
    },
  ]);
  expect(links).toEqual([
    expect.stringMatching(
      /^Service a#34;#93;--#62;#124;#60;b#62;#35; --. no pod: :80 to :80, \w+: selector-matches-nothing/,
    ),
  ]);
  expect(stdout).toMatch(/"ValidatingAdmissionPolicy<br>alone<br>\w+: policy-unbound/);
});

test('no objects is a failure', async () => {
  expect((await cli(['graph', '-'], '')).code).not.toBe(0);
});
