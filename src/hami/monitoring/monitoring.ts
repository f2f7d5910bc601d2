import * as k8s from '../../../imports/k8s';
import { devicesIn } from '../../checks/hami/workloads/devices';
import { Resource } from '../../manifest/resource';
import { PrometheusRule } from '../common/custom-kinds';
import { Objects, unlessEmpty } from '../common/objects';
import type { Install } from '../component';
import type { Scheduler } from '../scheduler/resolve';
import { certificateName } from '../tls/cert-manager';
import type { Tls } from '../tls/resolve';
import type { Webhook } from '../webhook/resolve';
import { MAIN_ENTRY } from '../webhook/webhook';
import { ALERT_NAMES, AlertFacts, ALERTS } from './alerts';
import { dashboardJson } from './dashboard';
import type { Jobs } from './promql';
import type { Alerts, Dashboard } from './resolve';

export interface Installation extends Install {
  readonly scheduler: Scheduler;
  readonly webhook?: Webhook;
  readonly tls?: Tls;
}

/** Prometheus reads an alert's labels as Go templates. */
function withoutTemplates(text: string): string {
  return text.replaceAll('{{', '{{ "{{" }}');
}

function alertFacts(installation: Installation, { thresholds }: Alerts, jobs: Jobs): AlertFacts {
  const { namespace, names, release, scheduler, webhook, tls, devices } = installation;
  const quotaUnits = devicesIn(new Resource(devices.config).root).flatMap(({ names: { memory }, memoryUnit }) =>
    memory && memoryUnit > 1 ? [[memory, memoryUnit] as const] : [],
  );
  const certificates = {
    certgen: undefined,
    'cert-manager': { kind: 'Certificate', name: certificateName(installation) },
    secret: { kind: 'Secret', name: tls?.secretName ?? '' },
  } as const;
  return {
    namespace,
    jobs,
    thresholds,
    deployment: names.scheduler,
    lease: scheduler.leaderElection ? scheduler.name : undefined,
    exportsLeader: release.exportsLeader,
    webhook: webhook && MAIN_ENTRY,
    quotaUnits: release.exportsQuotaLimits ? new Map(quotaUnits) : undefined,
    certificate: tls && certificates[tls.source],
  };
}

export function addPrometheusRule(objects: Objects<Installation>, alerts: Alerts, jobs: Jobs): void {
  const { installation } = objects;
  const { disabled, runbookUrl } = alerts;
  const facts = alertFacts(installation, alerts, jobs);
  const ownLabels = Object.entries(alerts.alertLabels).map(([key, value]) => [key, withoutTemplates(value)]);
  const rules = ALERT_NAMES.filter((name) => !disabled.includes(name)).flatMap((name) => {
    const alert = ALERTS[name](facts);
    if (!alert) return [];
    const { expr, for: pending, severity, ...annotations } = alert;
    return {
      alert: name,
      expr,
      for: pending,
      labels: { severity, ...Object.fromEntries(ownLabels) },
      annotations: { ...annotations, ...(runbookUrl && { runbook_url: `${runbookUrl}#${name.toLowerCase()}` }) },
    };
  });
  const name = `${installation.names.prefix}-alerts`;
  objects.add(PrometheusRule, { name, labels: alerts.labels }, { spec: { groups: [{ name, rules }] } });
}

export function addDashboard(objects: Objects, { namespace, labels, annotations }: Dashboard, jobs: Jobs): void {
  const { prefix } = objects.installation.names;
  objects.add(
    k8s.KubeConfigMap,
    {
      name: `${prefix}-dashboard`,
      namespace,
      labels: { grafana_dashboard: '1', ...labels },
      annotations: unlessEmpty(annotations),
    },
    // Grafana's sidecar writes every ConfigMap's files into one folder, so the name must be this install's own.
    { data: { [`${prefix}.json`]: dashboardJson(prefix, jobs) } },
  );
}
