import type { StringMap } from '../../settings/kubernetes-types';
import type { OptIn } from '../common/props';

export interface MonitoringProps {
  /**
   * The settings of the ServiceMonitors.
   * @default {}
   */
  readonly serviceMonitor?: ServiceMonitorProps;
  /**
   * A PrometheusRule with HAMi's alerts.
   * @default false
   */
  readonly alerts?: boolean | AlertsProps;
  /**
   * A ConfigMap with a Grafana dashboard of capacity, bookings and use.
   * @default false
   */
  readonly dashboard?: boolean | DashboardProps;
}

export interface ServiceMonitorProps {
  /**
   * More labels for each ServiceMonitor, such as the one that your Prometheus selects them by.
   * @default {}
   */
  readonly labels?: StringMap;
  /**
   * The time between scrapes, such as `30s`.
   * @default - Prometheus' own
   */
  readonly interval?: string;
  /**
   * Whether a workload's `namespace`, `pod` and `container` keep those names. Otherwise they become `exported_*`.
   * @default - true with the alerts or the dashboard, which need it
   */
  readonly honorLabels?: boolean;
}

export type AlertName =
  | 'HamiSchedulerNoLeader'
  | 'HamiWebhookRejectingPods'
  | 'HamiDevicePluginDown'
  | 'HamiNodeCardsGone'
  | 'HamiMemoryNearlyBooked'
  | 'HamiQuotaNearlyUsed'
  | 'HamiContainerNearMemoryLimit'
  | 'HamiCertificateExpiring';

export interface AlertsProps extends OptIn {
  /**
   * More labels for the PrometheusRule, such as the one that your Prometheus selects rules by.
   * @default {}
   */
  readonly labels?: StringMap;
  /**
   * More labels for each alert, for Alertmanager to route by. `severity` replaces every alert's own.
   * @default {}
   */
  readonly alertLabels?: StringMap;
  /**
   * The alerts to leave out.
   * @default []
   */
  readonly disabled?: readonly AlertName[];
  /**
   * A page with a heading for each alert. Each alert's `runbook_url` then leads to its heading.
   * @default - none, so alerts have only their short `runbook` annotation
   */
  readonly runbookUrl?: string;
  /**
   * When the alerts fire.
   * @default {}
   */
  readonly thresholds?: AlertThresholdsProps;
}

export interface AlertThresholdsProps {
  /**
   * The booked memory of all cards of one model, in percent of their capacity.
   * @default 90
   */
  readonly memoryBookedPercent?: number;
  /**
   * A namespace's booked memory or cores, in percent of its ResourceQuota.
   * @default 90
   */
  readonly quotaUsedPercent?: number;
  /**
   * A container's used memory on one card, in percent of its limit.
   * @default 95
   */
  readonly containerMemoryPercent?: number;
  /**
   * The days that the scheduler's certificate has left.
   * @default 14
   */
  readonly certificateDays?: number;
}

export interface DashboardProps extends OptIn {
  /**
   * More labels for the ConfigMap. It always has `grafana_dashboard`, whose value may be set here.
   * @default {}
   */
  readonly labels?: StringMap;
  /**
   * Annotations for the ConfigMap, such as the one that names a Grafana folder.
   * @default {}
   */
  readonly annotations?: StringMap;
  /**
   * The ConfigMap's namespace, for a Grafana that watches only its own.
   * @default - the install's
   */
  readonly namespace?: string;
}
