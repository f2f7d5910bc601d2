import type { Install } from '../component';
import type { Scheduler } from '../scheduler/resolve';
import type { Webhook } from '../webhook/resolve';
import type { Tenants } from './resolve';

export interface Installation extends Install {
  readonly tenants?: Tenants;
  readonly scheduler: Scheduler;
  readonly webhook?: Webhook;
}
