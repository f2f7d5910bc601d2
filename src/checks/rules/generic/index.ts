import type { Rule } from '../../rule';
import { adminAccessNamespace } from './admin-access-namespace';
import { agentMintsTokens } from './agent-mints-tokens';
import { agentUnconfined } from './agent-unconfined';
import { bindingRoleMissing } from './binding-role-missing';
import { bindingSubjectMissing } from './binding-subject-missing';
import { certgenDropsConditions } from './certgen-drops-conditions';
import { certgenTarget } from './certgen-target';
import { claimStatusGrant } from './claim-status-grant';
import { duplicateObject } from './duplicate-object';
import { invalidChoice } from './invalid-choice';
import { invalidObject } from './invalid-object';
import { invalidSetting } from './invalid-setting';
import { noObjects } from './no-objects';
import { nodeLabelSelfAssigned } from './node-label-self-assigned';
import { nodePortClash } from './node-port-clash';
import { policyAccount } from './policy-account';
import { policyApiVersion } from './policy-api-version';
import { policyMissing } from './policy-missing';
import { policyUnbound } from './policy-unbound';
import { probeTarget } from './probe-target';
import { selectorMatchesNothing } from './selector-matches-nothing';
import { serviceAccountMissing } from './service-account-missing';
import { serviceMonitorTarget } from './service-monitor-target';
import { serviceTargetPort } from './service-target-port';
import { sizeLimit } from './size-limit';
import { volumeMount } from './volume-mount';
import { volumeSource } from './volume-source';
import { webhookTarget } from './webhook-target';

/** The rules that hold for anyone's manifests. */
export const GENERIC_RULES: readonly Rule[] = [
  serviceAccountMissing,
  bindingSubjectMissing,
  bindingRoleMissing,
  agentMintsTokens,
  agentUnconfined,
  serviceTargetPort,
  selectorMatchesNothing,
  webhookTarget,
  probeTarget,
  serviceMonitorTarget,
  nodePortClash,
  certgenTarget,
  certgenDropsConditions,
  policyUnbound,
  policyMissing,
  policyAccount,
  policyApiVersion,
  volumeSource,
  volumeMount,
  nodeLabelSelfAssigned,
  claimStatusGrant,
  adminAccessNamespace,
  noObjects,
  invalidObject,
  invalidChoice,
  duplicateObject,
  sizeLimit,
  invalidSetting,
];
