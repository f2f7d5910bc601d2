import type { Filled } from '../../settings/setting';
import { refuseOwnLabels } from '../common/resolve';
import type { Context } from '../context';
import { alertSettings, dashboardSettings, serviceMonitorSettings } from './settings';

export interface ServiceMonitors extends Filled<typeof serviceMonitorSettings.rows> {
  /** Whether node agents' targets get the labels that the alerts and the dashboard need. */
  readonly labelsAgents: boolean;
}

export type Alerts = Filled<typeof alertSettings.rows>;
export type Dashboard = Filled<typeof dashboardSettings.rows>;

/** A part that is switched off is undefined. */
export interface Monitoring {
  readonly serviceMonitors?: ServiceMonitors;
  readonly alerts?: Alerts;
  readonly dashboard?: Dashboard;
}

export function resolveMonitoring(context: Context): Monitoring {
  const { report, release } = context;
  const [alerts, dashboard] = [context.settings(alertSettings), context.settings(dashboardSettings)];
  if (!alerts.enabled) report.unused('monitoring.alerts', context.given(alertSettings), 'the alerts are not enabled');
  if (!dashboard.enabled) {
    report.unused('monitoring.dashboard', context.given(dashboardSettings), 'the dashboard is not enabled');
  }
  if (alerts.enabled && !release.exportsQuotaLimits && !alerts.disabled.includes('HamiQuotaNearlyUsed')) {
    const message = `HamiQuotaNearlyUsed is left out, because HAMi ${release.minor} does not export a quota's limit.`;
    report.note('monitoring-gap', 'monitoring.alerts.enabled', message);
  }
  refuseOwnLabels(context, 'monitoring.alerts.labels', alerts.labels);
  refuseOwnLabels(context, 'monitoring.dashboard.labels', dashboard.labels);
  return {
    serviceMonitors: resolveServiceMonitors(context, alerts.enabled || dashboard.enabled),
    alerts: alerts.enabled ? alerts : undefined,
    dashboard: dashboard.enabled ? dashboard : undefined,
  };
}

function resolveServiceMonitors(context: Context, isQueried: boolean): ServiceMonitors | undefined {
  const { report } = context;
  const settings = context.settings(serviceMonitorSettings);
  if (!(context.general.serviceMonitors ?? isQueried)) {
    if (isQueried) {
      const message =
        'Without ServiceMonitors, the alerts and the dashboard need a scrape config of your own with the same labels. Set this to true, or see docs/monitoring.md.';
      report.warn('monitoring-gap', 'serviceMonitors', message);
    }
    const because = `${report.name('serviceMonitors')} is not true`;
    return void report.unused('monitoring.serviceMonitor', context.given(serviceMonitorSettings), because);
  }
  if (isQueried && settings.honorLabels === false) {
    const message = "The alerts and the dashboard need workloads' own namespace and pod labels. Remove this setting.";
    report.error('monitoring.serviceMonitor.honorLabels', message);
  }
  refuseOwnLabels(context, 'monitoring.serviceMonitor.labels', settings.labels);
  return { ...settings, honorLabels: settings.honorLabels || isQueried || undefined, labelsAgents: isQueried };
}
