import type { Construct } from 'constructs';
import { objectsIn } from '../common/objects';
import type { HamiScheduler } from '../members';
import { COMPONENT_LABELS } from '../names';
import { addCertManager } from './cert-manager';
import { addCertgen } from './certgen';
import type { Installation } from './needs';
import { resolveTls } from './resolve';
import { tlsSettings } from './settings';

export const tls = {
  settings: { tls: tlsSettings },
  resolve: resolveTls,
  add(scope: Construct, installation: Installation, { scheduler }: { scheduler: HamiScheduler }): void {
    const objects = objectsIn(scope, 'admission', installation, COMPONENT_LABELS.admission);
    if (installation.tls?.source === 'certgen') addCertgen(objects, installation.tls, scheduler.service);
    if (installation.tls?.source === 'cert-manager') addCertManager(objects, installation.tls, scheduler.service);
  },
};
