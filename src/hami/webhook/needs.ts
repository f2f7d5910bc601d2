import type { Install } from '../component';
import type { Scheduler } from '../scheduler/resolve';
import type { Tls } from '../tls/resolve';
import type { Webhook } from './resolve';

export interface Installation extends Install {
  readonly webhook?: Webhook;
  readonly scheduler: Scheduler;
  readonly tls?: Tls;
}
