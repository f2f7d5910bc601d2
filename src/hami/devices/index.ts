import { resolveDevices } from './resolve';
import { deviceSettings } from './settings';

/** The accelerator vendors. They have no objects of their own: the scheduler holds their ConfigMap. */
export const devices = { settings: { devices: deviceSettings }, resolve: resolveDevices };
