import * as z from 'zod/mini';
import * as is from '../../settings/schemas';
import { section } from '../../settings/setting';
import { OPT_IN, Settings } from '../common/settings';
import { ALERT_NAMES } from './alerts';
import type { AlertsProps, AlertThresholdsProps, DashboardProps, MonitoringProps, ServiceMonitorProps } from './props';

const percent = is.integer(1, 100);
const interval = is.text(/^(?=.*[1-9])(\d+h)?(\d+m)?(\d+s)?$/, 'a duration such as "30s" or "1m30s"');
const prometheusLabels = z.record(
  is.text(/^(?!__|alertname$)[a-zA-Z_]\w*$/, 'a label name of letters, digits and "_"') as z.ZodMiniString,
  is.someText,
);
const pageUrl = is.text(
  (value) => /^https?:\/\/[^\s#{}]+$/.test(value) && URL.canParse(value),
  'an http or https URL without a fragment',
);

export const serviceMonitorSettings = section({
  labels: { is: is.labels, default: {} },
  interval: { is: interval },
  honorLabels: { is: is.boolean },
} satisfies Settings<ServiceMonitorProps>);

export const alertSettings = section(
  {
    ...OPT_IN,
    labels: { is: is.labels, default: {} },
    alertLabels: { is: prometheusLabels, default: {} },
    disabled: { is: z.array(z.enum(ALERT_NAMES)), default: [] },
    runbookUrl: { is: pageUrl },
    thresholds: section({
      memoryBookedPercent: { is: percent, default: 90 },
      quotaUsedPercent: { is: percent, default: 90 },
      containerMemoryPercent: { is: percent, default: 95 },
      certificateDays: { is: is.integer(1, 3650), default: 14 },
    } satisfies Settings<AlertThresholdsProps>),
  } satisfies Settings<AlertsProps>,
  { optIn: true },
);

export const dashboardSettings = section(
  {
    ...OPT_IN,
    labels: { is: is.labels, default: {} },
    annotations: { is: is.annotations, default: {} },
    namespace: { is: is.dnsLabel },
  } satisfies Settings<DashboardProps>,
  { optIn: true },
);

export const monitoringSettings = section(
  {
    serviceMonitor: serviceMonitorSettings,
    alerts: alertSettings,
    dashboard: dashboardSettings,
  } satisfies Settings<MonitoringProps>,
  { key: 'prometheus' },
);
