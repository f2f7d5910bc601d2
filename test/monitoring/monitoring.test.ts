// What the queries return is tested with Prometheus, in test/cluster/monitoring.
import { checkManifests, HamiProps } from '../../src';
import { METRICS } from '../../src/checks/hami/metrics';
import { ALERT_NAMES } from '../../src/hami/monitoring/alerts';
import { HAMI_RELEASES } from '../../src/hami/releases';
import { fromProps, Install } from '../support/hami';
import { readPage } from '../support/pages';

const BOTH = { alerts: true, dashboard: true };

const rulesOf = (install: Install): any[] => install.find('PrometheusRule').spec.groups[0].rules;
const dashboardOf = (install: Install) => install.find('ConfigMap', 'hami-dashboard').data['hami.json'];

test('ServiceMonitors alone have nothing but the port, the path and the choice of the leader', () => {
  const endpoints = fromProps({ serviceMonitors: true })
    .all('ServiceMonitor')
    .flatMap(({ spec }) => spec.endpoints.map(Object.keys));
  expect(endpoints).toEqual([
    ['path', 'port', 'relabelings'],
    ['path', 'port'],
  ]);
});

test.each(HAMI_RELEASES.map(({ minor }) => minor))('every metric that is queried exists in HAMi %s', (hamiVersion) => {
  const install = fromProps({ hamiVersion, monitoring: BOTH });
  const queried = JSON.stringify([rulesOf(install), dashboardOf(install)]).match(/hami_\w+/g)!;
  expect(queried.filter((name) => !METRICS.has(name))).toEqual([]);
  expect(checkManifests(install.objects).filter(({ severity }) => severity !== 'info')).toEqual([]);
});

test.each<[string, Partial<HamiProps>, string[]]>([
  ['certgen', {}, ['HamiCertificateExpiring']],
  ['HAMi 2.9', { hamiVersion: '2.9' }, ['HamiQuotaNearlyUsed', 'HamiCertificateExpiring']],
  ['no webhook', { webhook: { enabled: false } }, ['HamiWebhookRejectingPods', 'HamiCertificateExpiring']],
  [
    'no NVIDIA plugin',
    { devicePlugin: { enabled: false }, tls: { source: 'cert-manager' } },
    ['HamiDevicePluginDown', 'HamiContainerNearMemoryLimit'],
  ],
])('%s leaves out the alerts that have nothing to watch', (_, props, absent) => {
  const install = fromProps({ ...props, monitoring: BOTH });
  const present = rulesOf(install).map(({ alert }) => alert);
  expect(ALERT_NAMES.filter((name) => !present.includes(name))).toEqual(absent);
  expect(JSON.stringify([rulesOf(install), dashboardOf(install)])).not.toContain('undefined');
});

test("queries follow the install's names", () => {
  const install = fromProps({ release: 'ml', namespace: 'gpu', scheduler: { name: 'shares' }, monitoring: BOTH });
  const queries = rulesOf(install)
    .map(({ expr }) => expr)
    .join();
  const jobs = new Set(queries.match(/(?<=job=")[^"]*/g));
  expect(install.all('Service').map(({ metadata }) => metadata.name)).toEqual(expect.arrayContaining([...jobs]));
  expect(queries).toContain('lease="shares", namespace="gpu"');
});

test('panels fit the grid without overlap', () => {
  const cells = JSON.parse(dashboardOf(fromProps({ monitoring: BOTH }))).panels.flatMap(
    ({ gridPos: { x, y, w, h } }: any) => {
      expect(x + w).toBeLessThanOrEqual(24);
      return Array.from({ length: w * h }, (_, cell) => `${x + (cell % w)},${y + Math.floor(cell / w)}`);
    },
  );
  expect(new Set(cells).size).toBe(cells.length);
});

test.each<[object, RegExp]>([
  [{ alerts: true, serviceMonitor: { honorLabels: false } }, /honorLabels: The alerts/],
  [{ alerts: { disabled: ['HamiNoLeader'] } }, /HamiSchedulerNoLeader/],
  [{ alerts: { thresholds: { quotaUsedPercent: 0.9 } } }, /from 1 to 100/],
  [{ alerts: { alertLabels: { 'a.io/team': 'a' } } }, /label name/],
  [{ serviceMonitor: { interval: '30' } }, /a duration/],
])('refuses %j', (monitoring, message) => {
  expect(() => fromProps({ serviceMonitors: true, monitoring })).toThrow(message);
});

test.each<[Partial<HamiProps>, string]>([
  [{ serviceMonitors: false, monitoring: BOTH }, 'monitoring-gap'],
  [{ hamiVersion: '2.9', monitoring: BOTH }, 'monitoring-gap'],
  [{ monitoring: { serviceMonitor: { interval: '1m' } } }, 'no-effect'],
  [{ monitoring: { alerts: { enabled: false, disabled: [] } } }, 'no-effect'],
])('says what %j leaves undone', (props, id) => {
  expect(fromProps(props).hami.notices).toContainEqual(expect.objectContaining({ id }));
});

test('each alert has a runbook entry, and the page states its severity and delay', () => {
  const page = readPage('docs/monitoring.md');
  expect(page.match(/(?<=^### )Hami\w+/gm)).toEqual(ALERT_NAMES);
  for (const rule of rulesOf(fromProps({ tls: { source: 'cert-manager' }, monitoring: BOTH }))) {
    const delay = rule.for.replace('m', ' min').replace('h', ' h');
    expect(page).toMatch(new RegExp(`\`${rule.alert}\` *\\| ${rule.labels.severity} *\\| ${delay} `));
  }
});
