import type { Construct } from 'constructs';
import { objectsIn } from '../common/objects';
import type { HamiServedComponent } from '../members';
import { addDashboard, addPrometheusRule, Installation } from './monitoring';
import { resolveMonitoring } from './resolve';
import { monitoringSettings } from './settings';

type Served = Pick<HamiServedComponent, 'service'>;

export const monitoring = {
  settings: { monitoring: monitoringSettings },
  resolve: resolveMonitoring,
  add(scope: Construct, installation: Installation, built: { scheduler: Served; devicePlugin?: Served }): void {
    const { alerts, dashboard } = installation.monitoring;
    if (!alerts && !dashboard) return;
    const objects = objectsIn(scope, 'monitoring', installation, 'hami-monitoring');
    const jobs = { scheduler: built.scheduler.service.name, plugin: built.devicePlugin?.service.name };
    if (alerts) addPrometheusRule(objects, alerts, jobs);
    if (dashboard) addDashboard(objects, dashboard, jobs);
  },
};
