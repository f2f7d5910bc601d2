import type { Construct } from 'constructs';
import { objectsIn } from '../common/objects';
import type { Install } from '../component';
import { COMPONENT_LABELS } from '../names';
import { addNamespace } from './namespace';
import { addSecurityContextConstraints } from './openshift';
import { resolvePlatform } from './resolve';
import { admissionPolicySettings, openShiftSettings, selinuxSettings } from './settings';

/** What the cluster must provide for the other components: the Namespace, and OpenShift's constraints. */
export const platform = {
  settings: { admissionPolicies: admissionPolicySettings, openshift: openShiftSettings, selinux: selinuxSettings },
  resolve: resolvePlatform,
  add(scope: Construct, installation: Install): void {
    const objects = objectsIn(scope, 'platform', installation, COMPONENT_LABELS.devicePlugin);
    addNamespace(objects);
    addSecurityContextConstraints(objects);
  },
};
