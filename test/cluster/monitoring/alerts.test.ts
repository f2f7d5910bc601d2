import { join } from 'node:path';
import type { HamiProps } from '../../../src';
import { cli, execute, scratch } from '../../support/command';
import { fromProps, fromValues, Install, KUBE_VERSION, parseManifests, SOME_CA } from '../../support/hami';
import { HELM_VERSIONS } from '../harness/binaries';
import { helm } from '../harness/helm';
import { prometheusBinary } from '../harness/prometheus';
import { formatSeries, GIB, Labels, monitorPage, NODES, Sample, schedulerPage, scrapeOf } from './series';

/** Something changes after 30 minutes, or after 70 for what is remembered for an hour. */
const [CHANGE, LATE, END] = [30, 70, 100];
const DAY = 86400;

interface Series extends Omit<Sample, 'value'> {
  /** Its value in each minute, if it is there. */
  at(minute: number): number | undefined;
}

/** A healthy cluster's series, with two replicas of the scheduler that both report everything. */
class World {
  series: Series[];
  readonly jobs: { scheduler: string; plugin: string };

  constructor(install: Install, minor: string) {
    const [scheduler, plugin] = [scrapeOf(install, 'scheduler'), scrapeOf(install, 'device-plugin')];
    this.jobs = { scheduler: scheduler.job, plugin: plugin.job };
    const target = ({ job, namespace }: typeof plugin, own: Labels, page: Sample[]) =>
      [{ name: 'up', labels: {}, value: 1 }, ...page].map(({ name, labels, value }) => ({
        name,
        labels: { job, namespace, instance: own.pod, ...own, ...labels },
        at: () => value,
      }));
    this.series = [
      ...['a', 'b'].flatMap((pod) => target(scheduler, { pod }, schedulerPage(minor))),
      ...NODES.flatMap((node) => target(plugin, { pod: node, node, pod_ready: 'true' }, monitorPage(minor, node))),
    ];
    this.add('kube_lease_renew_time', { lease: 'hami-scheduler', namespace: 'gpu' }, (minute) => minute * 60);
  }

  add(name: string, labels: Labels, at: Series['at']) {
    this.series.push({ name, labels, at });
  }

  /** From that minute, the series with these labels have the value, or are gone. */
  set(name: string | undefined, labels: Labels, value?: number, from = CHANGE) {
    const chosen = this.series.filter(
      (each) =>
        (name ?? each.name) === each.name && Object.entries(labels).every(([key, is]) => each.labels[key] === is),
    );
    expect(chosen).not.toEqual([]);
    for (const each of chosen) {
      const before = each.at;
      each.at = (minute) => (minute < from ? before(minute) : value);
    }
  }

  get input() {
    return this.series.map(({ at, ...series }) => ({
      series: formatSeries(series),
      values: Array.from(
        { length: END + 1 },
        (_, minute) => at(minute) ?? (at(minute - 1) === undefined ? '_' : 'stale'),
      ).join(' '),
    }));
  }
}

/** The alerts that fire at the end, each with the labels that say where. */
type Scenario = [name: string, change: (world: World) => unknown, ...firing: [string, Labels?][]];

const REJECTIONS = 'apiserver_admission_webhook_rejection_count';
const UNREACHABLE = { name: 'vgpu.hami.io', error_type: 'calling_webhook_error' };
const TEAM_MEMORY = { namespace: 'team', quota_name: 'nvidia.com/gpumem' };
const CONTAINER = {
  namespace: 'team',
  pod: 'trainer',
  container: 'main',
  node: 'gpu-1',
  device_uuid: 'GPU-gpu-1-0',
  vdevice_index: '0',
};
const EXPIRY = 'certmanager_certificate_expiration_timestamp_seconds';
const CERTIFICATE = { name: 'hami-scheduler-serving-cert', namespace: 'cert-manager', exported_namespace: 'gpu' };

const EVERY_VERSION: Scenario[] = [
  ['a healthy cluster', () => {}],
  ['no scheduler', (w) => w.set(undefined, { job: w.jobs.scheduler }, undefined, LATE), ['HamiSchedulerNoLeader']],
  ['one replica is gone', (w) => w.set(undefined, { instance: 'b' })],
  ['a Lease that nobody renews', (w) => w.set('kube_lease_renew_time', {}, CHANGE * 60), ['HamiSchedulerNoLeader']],
  ['no kube-state-metrics', (w) => w.set('kube_lease_renew_time', {})],
  ['calls fail closed', (w) => w.add(REJECTIONS, UNREACHABLE, (minute) => minute), ['HamiWebhookRejectingPods']],
  [
    'calls fail open',
    (w) => w.add('apiserver_admission_webhook_fail_open_count', { name: 'vgpu.hami.io' }, (minute) => minute),
    ['HamiWebhookRejectingPods'],
  ],
  ['a few rejections in an upgrade', (w) => w.add(REJECTIONS, UNREACHABLE, (minute) => (minute < END - 2 ? 1 : 5))],
  ['wrong pods are denied', (w) => w.add(REJECTIONS, { ...UNREACHABLE, error_type: 'no_error' }, (minute) => minute)],
  ["another product's webhook", (w) => w.add(REJECTIONS, { ...UNREACHABLE, name: 'a.io' }, (minute) => minute)],
  ['a monitor does not answer', (w) => w.set('up', { node: 'gpu-2' }, 0), ['HamiDevicePluginDown', { node: 'gpu-2' }]],
  [
    'a plugin crashes beside its monitor',
    (w) =>
      w.series
        .filter(({ labels }) => labels.instance === 'gpu-2')
        .forEach(({ labels }) => (labels.pod_ready = 'false')),
    ['HamiDevicePluginDown', { node: 'gpu-2' }],
  ],
  [
    'a card is lost',
    (w) => w.set(undefined, { device_uuid: 'GPU-gpu-2-1' }, undefined, LATE),
    ['HamiNodeCardsGone', { node: 'gpu-2' }],
  ],
  [
    'a node never registers',
    (w) => w.set(undefined, { job: w.jobs.scheduler, node: 'gpu-2' }, undefined, 0),
    ['HamiNodeCardsGone', { node: 'gpu-2' }],
  ],
  ['a node is removed', (w) => w.set(undefined, { node: 'gpu-2' }, undefined, LATE)],
  [
    'every card is nearly booked',
    (w) => w.set('hami_gpu_memory_allocated_bytes', {}, 37 * GIB),
    ['HamiMemoryNearlyBooked', { device_type: 'NVIDIA A100' }],
  ],
  ['one node is full', (w) => w.set('hami_gpu_memory_allocated_bytes', { node: 'gpu-1' }, 40 * GIB)],
  [
    'a container is nearly full',
    (w) => w.set('hami_vgpu_memory_used_bytes', {}, 9.6 * GIB),
    ['HamiContainerNearMemoryLimit', CONTAINER],
  ],
  ['a container has no limit', (w) => w.set('hami_vgpu_memory_limit_bytes', {}, 0)],
];

const QUOTAS: Scenario[] = [
  [
    'a quota is nearly used',
    (w) => w.set('hami_resource_quota_used', TEAM_MEMORY, 38000),
    ['HamiQuotaNearlyUsed', TEAM_MEMORY],
  ],
  ['a quota is half used', (w) => w.set('hami_resource_quota_used', TEAM_MEMORY, 20480)],
  ['a quota of 0', (w) => w.set('hami_resource_quota_limit', TEAM_MEMORY, 0)],
];

const INSTALLS: [name: string, minor: string, Partial<HamiProps>, Scenario[]][] = [
  [
    'HAMi 2.11 with cert-manager',
    '2.11',
    { tls: { source: 'cert-manager' } },
    [
      ...EVERY_VERSION,
      ...QUOTAS,
      ['every replica follows', (w) => w.set('hami_scheduler_is_leader', {}, 0), ['HamiSchedulerNoLeader']],
      ['one replica follows', (w) => w.set('hami_scheduler_is_leader', { pod: 'b' }, 0)],
      ['10 days left', (w) => w.add(EXPIRY, CERTIFICATE, () => 10 * DAY), ['HamiCertificateExpiring']],
      ['30 days left', (w) => w.add(EXPIRY, CERTIFICATE, () => 30 * DAY)],
      ["another namespace's certificate", (w) => w.add(EXPIRY, { ...CERTIFICATE, exported_namespace: 'a' }, () => DAY)],
    ],
  ],
  ['HAMi 2.9', '2.9', {}, EVERY_VERSION.slice(0, 2)],
  ['HAMi 2.10', '2.10', {}, [...EVERY_VERSION.slice(0, 5), ...QUOTAS]],
  [
    'a memoryFactor, your own certificate and other thresholds',
    '2.11',
    {
      devices: { nvidia: { memoryFactor: 1024 } },
      tls: { source: 'secret', secretName: 'own', caBundle: SOME_CA },
      monitoring: { alerts: { thresholds: { quotaUsedPercent: 50, certificateDays: 40 } } },
    },
    [
      ['10 of 40 GiB', (w) => w.set('hami_resource_quota_limit', TEAM_MEMORY, 40)],
      [
        '10 of 20 GiB',
        (w) => w.set('hami_resource_quota_limit', TEAM_MEMORY, 20),
        ['HamiQuotaNearlyUsed', TEAM_MEMORY],
      ],
      [
        '30 days left',
        (w) => w.add('x509_cert_not_after', { secret_name: 'own', secret_namespace: 'gpu' }, () => 30 * DAY),
        ['HamiCertificateExpiring'],
      ],
    ],
  ],
];

async function promtool(command: 'check' | 'test', install: Install, tests: object[] = []) {
  const cwd = scratch({
    'rules.json': JSON.stringify(install.find('PrometheusRule').spec),
    'tests.json': JSON.stringify({ rule_files: ['rules.json'], evaluation_interval: '1m', tests }),
  });
  const file = join(cwd, command === 'check' ? 'rules.json' : 'tests.json');
  const { code, stdout, stderr } = await execute(prometheusBinary('promtool'), [command, 'rules', file], { cwd });
  expect(code === 0 ? '' : stdout + stderr).toBe('');
}

const installWith = (minor: string, props: Partial<HamiProps>) =>
  fromProps({ namespace: 'gpu', hamiVersion: minor, monitoring: { alerts: true }, ...props });

test.each(INSTALLS)('%s: each fault fires its alert, and no other', async (_, minor, props, scenarios) => {
  const install = installWith(minor, props);
  const tests = scenarios.map(([name, change, ...firing]) => {
    const world = new World(install, minor);
    change(world);
    const exp_samples = firing.map(([alertname, labels]) => ({
      labels: formatSeries({ name: '', labels: { alertname, ...labels } }),
      value: 1,
    }));
    // The comment names the scenario in promtool's report.
    const expr = `count without (alertstate, severity) (ALERTS{alertstate="firing"}) # ${name}`;
    return {
      interval: '1m',
      input_series: world.input,
      promql_expr_test: [{ expr, eval_time: `${END}m`, exp_samples }],
    };
  });
  await promtool('check', install);
  await promtool('test', install, tests);
});

test('the scenarios fire every alert', () => {
  const fired = INSTALLS[0][3].flatMap(([, , ...firing]) => firing.map(([alert]) => alert));
  const { rules } = installWith('2.11', INSTALLS[0][2]).find('PrometheusRule').spec.groups[0];
  expect(new Set(fired)).toEqual(new Set(rules.map(({ alert }: any) => alert)));
});

test("an alert's message is filled in, and the user's labels stay as they are written", async () => {
  const alertLabels = { team: 'a "b" {{ $value }}' };
  const install = installWith('2.11', { monitoring: { alerts: { alertLabels } } });
  const world = new World(install, '2.11');
  world.set('hami_resource_quota_used', TEAM_MEMORY, 40960);
  const { annotations } = install
    .find('PrometheusRule')
    .spec.groups[0].rules.find(({ alert }: any) => /Quota/.test(alert));
  const description =
    'team has booked 100% of its quota of nvidia.com/gpumem. Pods beyond it are denied or stay Pending.';
  const exp_alerts = [
    {
      exp_labels: { ...TEAM_MEMORY, ...alertLabels, severity: 'warning' },
      exp_annotations: { ...annotations, description },
    },
  ];
  const alert_rule_test = [{ alertname: 'HamiQuotaNearlyUsed', eval_time: `${END}m`, exp_alerts }];
  await promtool('test', install, [{ interval: '1m', input_series: world.input, alert_rule_test }]);
});

test("the Helm chart keeps Prometheus' and Grafana's templates, and follows the release's namespace", async () => {
  const values = { prometheus: { alerts: { enabled: true }, dashboard: { enabled: true } } };
  const folder = scratch({ 'values.json': JSON.stringify(values) });
  const chart = join(folder, 'chart');
  await cli(['chart', '--kube-version', KUBE_VERSION, '-f', join(folder, 'values.json'), '-o', chart]);
  const args = ['template', 'hami', chart, '-n', 'gpu', '--kube-version', KUBE_VERSION];
  const rendered = new Install(parseManifests((await helm(HELM_VERSIONS[0], folder, args)).stdout));
  const direct = await fromValues({ ...values, namespaceOverride: 'gpu' });
  expect(rendered.find('PrometheusRule').spec).toEqual(direct.find('PrometheusRule').spec);
  expect(rendered.find('ConfigMap', 'hami-dashboard').data).toEqual(direct.find('ConfigMap', 'hami-dashboard').data);
});
