import type { Install } from '../component';
import type { Scheduler } from '../scheduler/resolve';
import type { Tls } from '../tls/resolve';
import type { DevicePlugin } from './resolve';

export interface Installation extends Install {
  readonly devicePlugin?: DevicePlugin;
  readonly scheduler: Scheduler;
  readonly tls?: Tls;
}
