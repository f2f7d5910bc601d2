import type { Install } from '../component';
import type { Webhook } from '../webhook/resolve';
import type { Tls } from './resolve';

export interface Installation extends Install {
  readonly tls?: Tls;
  readonly webhook?: Webhook;
}
