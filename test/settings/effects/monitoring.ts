import { all, Effect, given, has, ofObject, Reader } from '../effect';

const [SCHEDULER, PLUGIN] = ['hami-scheduler-metrics-monitor', 'hami-device-plugin-metrics-monitor'];

const ofMonitors = (path: string) => all(...[SCHEDULER, PLUGIN].map((name) => ofObject('ServiceMonitor', name, path)));
const ofDashboard = (path: string) => ofObject('ConfigMap', 'hami-dashboard', path);
const ofAlert =
  (name: string, read: (rule: any) => unknown): Reader =>
  (output) =>
    read(output.find('PrometheusRule').spec.groups[0].rules.find(({ alert }: any) => alert === name));
const exprOf = (name: string) => ofAlert(name, ({ expr }) => expr);

export const EFFECTS: Effect[] = [
  ...given({ 'prometheus.enabled': true }, [
    ['prometheus.serviceMonitor.labels', { release: 'a' }, ofMonitors('metadata.labels.release'), ['a', 'a']],
    ['prometheus.serviceMonitor.interval', '15s', ofMonitors('spec.endpoints.0.interval'), ['15s', '15s']],
    ['prometheus.serviceMonitor.honorLabels', true, ofMonitors('spec.endpoints.0.honorLabels'), [true, true]],
  ]),
  [
    'prometheus.alerts.enabled',
    true,
    all(has('PrometheusRule', 'hami-alerts'), has('ServiceMonitor', PLUGIN)),
    [true, true],
  ],
  ...given({ 'prometheus.alerts.enabled': true }, [
    [
      'prometheus.alerts.labels',
      { release: 'a' },
      ofObject('PrometheusRule', 'hami-alerts', 'metadata.labels.release'),
      'a',
    ],
    [
      'prometheus.alerts.alertLabels',
      { team: 'a' },
      ofAlert('HamiNodeCardsGone', ({ labels }) => labels),
      { severity: 'critical', team: 'a' },
    ],
    ['prometheus.alerts.disabled', ['HamiNodeCardsGone'], ofAlert('HamiNodeCardsGone', Boolean), false],
    [
      'prometheus.alerts.runbookUrl',
      'https://example.com/gpu',
      ofAlert('HamiNodeCardsGone', ({ annotations }) => annotations.runbook_url),
      'https://example.com/gpu#haminodecardsgone',
    ],
    ['prometheus.alerts.thresholds.memoryBookedPercent', 75, exprOf('HamiMemoryNearlyBooked'), />= 0.75$/],
    ['prometheus.alerts.thresholds.quotaUsedPercent', 80, exprOf('HamiQuotaNearlyUsed'), />= 0.8$/],
    ['prometheus.alerts.thresholds.containerMemoryPercent', 99, exprOf('HamiContainerNearMemoryLimit'), />= 0.99$/],
    [
      'prometheus.alerts.thresholds.certificateDays',
      7,
      exprOf('HamiCertificateExpiring'),
      /< 7 \* 86400$/,
      { 'scheduler.certManager.enabled': true, 'scheduler.patch.enabled': false },
    ],
  ]),
  ['prometheus.dashboard.enabled', true, ofDashboard('metadata.labels.grafana_dashboard'), '1'],
  ...given({ 'prometheus.dashboard.enabled': true }, [
    [
      'prometheus.dashboard.labels',
      { grafana_dashboard: 'true' },
      ofDashboard('metadata.labels.grafana_dashboard'),
      'true',
    ],
    [
      'prometheus.dashboard.annotations',
      { grafana_folder: 'GPU' },
      ofDashboard('metadata.annotations.grafana_folder'),
      'GPU',
    ],
    ['prometheus.dashboard.namespace', 'grafana', ofDashboard('metadata.namespace'), 'grafana'],
  ]),
];
