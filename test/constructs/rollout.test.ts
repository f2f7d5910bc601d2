// What the parts of a rollout without a gap are. test/node shows that they work.
import { HamiProps } from '../../src';
import { EXTENDER, fromProps, fromValues } from '../support/hami';

const ROLE = 'hami.io/scheduler-role';
const refit = (endpoint?: string) => ({ devicePlugin: { numaRefit: { enabled: true, endpoint } } });

test.each<[string, Partial<HamiProps>, string | undefined]>([
  ['by default', {}, undefined],
  ['when refit calls it', refit(), 'leader'],
  ['when refit calls some other address', refit('https://hami.example.com'), 'leader'],
  ["when refit calls the leader's", refit('https://hami-scheduler-leader.kube-system.svc'), undefined],
  ['when the only pod always leads', { ...refit(), scheduler: { leaderElection: false } }, undefined],
])("whether the webhook's Service selects only the leader, %s", (_, props, role) => {
  const install = fromProps(props);
  const roles = ['hami-scheduler', 'hami-scheduler-leader'].map(
    (name) => install.find('Service', name).spec.selector[ROLE],
  );
  expect(roles).toEqual([role, 'leader']);
});

test('a notice says where refit costs the webhook its followers, or a scraper may meet one', async () => {
  expect((await fromValues({ devicePlugin: { numaRefit: { enabled: true } } })).stderr).toContain(
    'set devicePlugin.numaRefit.schedulerEndpoint to https://hami-scheduler-leader.kube-system.svc:443',
  );
  expect((await fromValues({ scheduler: { replicas: 2, service: { type: 'NodePort' } } })).stderr).toContain(
    'Scrape the Service hami-scheduler-leader',
  );
});

test('the ServiceMonitor scrapes the leader once', () => {
  const install = fromProps({ serviceMonitors: true });
  const [{ port, relabelings }] = install.find('ServiceMonitor', 'hami-scheduler-metrics-monitor').spec.endpoints;
  expect(relabelings).toEqual([
    { action: 'keep', sourceLabels: ['__meta_kubernetes_pod_label_hami_io_scheduler_role'], regex: 'leader' },
  ]);
  expect(install.find('Service', 'hami-scheduler-leader').spec.ports.map(({ name }: any) => name)).not.toContain(port);
});

test('a deleted pod lingers only where an election keeps it from handing out GPUs', () => {
  const preStop = (leaderElection: boolean) =>
    fromProps({ scheduler: { leaderElection } }).container(EXTENDER).lifecycle?.preStop;
  expect([preStop(true), preStop(false)]).toEqual([{ exec: { command: ['sleep', '5'] } }, undefined]);
});
