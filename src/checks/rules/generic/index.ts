import type { Rule } from '../../rule';
import { adminAccessNamespace } from './admin-access-namespace';
import { agentEscapes } from './agent-escapes';
import { agentMintsTokens } from './agent-mints-tokens';
import { agentUnconfined } from './agent-unconfined';
import { apiServiceTarget } from './api-service-target';
import { autoscalerTarget } from './autoscaler-target';
import { bindingRoleMissing } from './binding-role-missing';
import { bindingSubjectMissing } from './binding-subject-missing';
import { certgenDropsConditions } from './certgen-drops-conditions';
import { certgenTarget } from './certgen-target';
import { certificateNames } from './certificate-names';
import { claimStatusGrant } from './claim-status-grant';
import { disruptionBudgetBlocks } from './disruption-budget-blocks';
import { duplicateKey } from './duplicate-key';
import { duplicateObject } from './duplicate-object';
import { envSource } from './env-source';
import { ingressTarget } from './ingress-target';
import { invalidChoice } from './invalid-choice';
import { invalidObject } from './invalid-object';
import { invalidSetting } from './invalid-setting';
import { networkPolicyPeer } from './network-policy-peer';
import { noObjects } from './no-objects';
import { nodeLabelSelfAssigned } from './node-label-self-assigned';
import { nodePortClash } from './node-port-clash';
import { podMonitorTarget } from './pod-monitor-target';
import { policyAccount } from './policy-account';
import { policyApiVersion } from './policy-api-version';
import { policyConflict } from './policy-conflict';
import { policyDriver } from './policy-driver';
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
import { webhookCa } from './webhook-ca';
import { webhookTarget } from './webhook-target';

/** The rules that hold for anyone's manifests. */
export const GENERIC_RULES: readonly Rule[] = [
  serviceAccountMissing,
  bindingSubjectMissing,
  bindingRoleMissing,
  agentMintsTokens,
  agentUnconfined,
  agentEscapes,
  serviceTargetPort,
  selectorMatchesNothing,
  webhookTarget,
  probeTarget,
  serviceMonitorTarget,
  podMonitorTarget,
  apiServiceTarget,
  ingressTarget,
  nodePortClash,
  webhookCa,
  certificateNames,
  certgenTarget,
  certgenDropsConditions,
  networkPolicyPeer,
  policyUnbound,
  policyMissing,
  policyAccount,
  policyApiVersion,
  policyConflict,
  volumeSource,
  volumeMount,
  envSource,
  autoscalerTarget,
  disruptionBudgetBlocks,
  nodeLabelSelfAssigned,
  claimStatusGrant,
  adminAccessNamespace,
  policyDriver,
  noObjects,
  invalidObject,
  invalidChoice,
  duplicateObject,
  duplicateKey,
  sizeLimit,
  invalidSetting,
];
