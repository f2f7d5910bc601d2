import type { Construct } from 'constructs';
import { objectsIn } from '../common/objects';
import type { HamiScheduler, HamiWebhook } from '../members';
import { COMPONENT_LABELS } from '../names';
import type { Installation } from './needs';
import { resolveWebhook } from './resolve';
import { webhookSettings } from './settings';
import { addWebhook } from './webhook';

export const webhook = {
  settings: { webhook: webhookSettings },
  resolve: resolveWebhook,
  add(scope: Construct, installation: Installation, built: { scheduler: HamiScheduler }): HamiWebhook | undefined {
    const objects = objectsIn(scope, 'admission', installation, COMPONENT_LABELS.admission);
    return installation.webhook && addWebhook(objects, installation.webhook, built.scheduler.service);
  },
};
