import { Construct } from 'constructs';
import type { Installation } from '../model/installation';
import type { Report } from '../settings/report';
import { DevicePlugin } from './device-plugin/device-plugin';
import { MockDevicePlugin } from './device-plugin/mock-device-plugin';
import { addNamespace } from './namespace';
import { applyPatches } from './patches';
import { Scheduler } from './scheduler/scheduler';
import { Objects } from './common/objects';
import { addSecurityContextConstraints } from './common/openshift';
import { addCertManager } from './tls/cert-manager';
import { addCertgen } from './tls/certgen';
import { addWebhook } from './webhook';

export interface Components {
  readonly scheduler: Scheduler;
  readonly devicePlugin?: DevicePlugin;
  readonly mockDevicePlugin?: MockDevicePlugin;
}

/** Adds every object of an installation to a scope, in an order that can be applied, and then the patches. */
export function addComponents(scope: Construct, installation: Installation, report: Report): Components {
  const { devicePlugin: plugin, mockDevicePlugin: mock, webhook, tls } = installation;
  const platform = new Objects(new Construct(scope, 'platform'), installation, 'devicePlugin');
  if (installation.createNamespace) addNamespace(platform);
  addSecurityContextConstraints(platform);

  const scheduler = new Scheduler(scope, installation);
  const devicePlugin = plugin && new DevicePlugin(scope, installation, plugin, scheduler);
  const mockDevicePlugin = mock && new MockDevicePlugin(scope, installation, mock, scheduler);

  const admission = new Objects(new Construct(scope, 'admission'), installation, 'certgen');
  if (webhook) addWebhook(admission, webhook, scheduler.service);
  if (tls?.source === 'certgen') addCertgen(admission, tls, scheduler.service);
  if (tls?.source === 'cert-manager') addCertManager(admission, tls, scheduler.service);

  applyPatches(scope, installation.patches, report);
  report.throwIfFailed();
  return { scheduler, devicePlugin, mockDevicePlugin };
}
