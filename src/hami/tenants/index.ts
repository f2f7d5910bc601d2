import type { Construct } from 'constructs';
import { objectsIn } from '../common/objects';
import type { Installation } from './needs';
import { resolveTenants } from './resolve';
import { tenantSettings } from './settings';
import { addTenants } from './tenants';

export const tenants = {
  settings: { tenants: tenantSettings },
  resolve: resolveTenants,
  add(scope: Construct, installation: Installation): void {
    if (installation.tenants) addTenants(objectsIn(scope, 'tenants', installation, 'tenants'), installation.tenants);
  },
};
