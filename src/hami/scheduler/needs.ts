import type { Install } from '../component';
import type { Tls } from '../tls/resolve';
import type { Scheduler } from './resolve';

export interface Installation extends Install {
  readonly scheduler: Scheduler;
  readonly tls?: Tls;
}
