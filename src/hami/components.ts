import { ascendPlugin } from './ascend-plugin';
import { devicePlugin } from './device-plugin';
import { devices } from './devices';
import { mockDevicePlugin } from './mock-plugin';
import { monitoring } from './monitoring';
import { platform } from './platform';
import { scheduler } from './scheduler';
import { tenants } from './tenants';
import { tls } from './tls';
import { webhook } from './webhook';

/** Every component, in an order in which its objects can be applied. */
export const COMPONENTS = {
  platform,
  devices,
  scheduler,
  devicePlugin,
  mockDevicePlugin,
  ascendPlugin,
  webhook,
  tls,
  monitoring,
  tenants,
};
