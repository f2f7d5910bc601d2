import type { Rule, RuleDescription } from '../rule';
import { invalidWaiver, unusedWaiver } from '../waivers';
import { adminAccessNamespace } from './admin-access-namespace';
import { agentMintsTokens } from './agent-mints-tokens';
import { agentUnconfined } from './agent-unconfined';
import { apiServerBlocked } from './api-server-blocked';
import { bindingRoleMissing } from './binding-role-missing';
import { bindingSubjectMissing } from './binding-subject-missing';
import { callerBlocked } from './caller-blocked';
import { certgenDropsConditions } from './certgen-drops-conditions';
import { certgenTarget } from './certgen-target';
import { certificateNames } from './certificate-names';
import { claimStatusGrant } from './claim-status-grant';
import { configFile } from './config-file';
import { containerPort } from './container-port';
import { deviceConfig } from './device-config';
import { duplicateObject } from './duplicate-object';
import { extenderExposed } from './extender-exposed';
import { extenderUrl } from './extender-url';
import { flagVersion } from './flag-version';
import { hostPaths } from './host-paths';
import { invalidObject } from './invalid-object';
import { invalidSetting } from './invalid-setting';
import { leaderElection } from './leader-election';
import { leaseMismatch } from './lease-mismatch';
import { listenAddress } from './listen-address';
import { listenerClash } from './listener-clash';
import { managedResourceTwice } from './managed-resource-twice';
import { networkPolicyPort } from './network-policy-port';
import { noObjects } from './no-objects';
import { nodeLabelSelfAssigned } from './node-label-self-assigned';
import { nodePortClash } from './node-port-clash';
import { pluginIdentity } from './plugin-identity';
import { podEnvironment } from './pod-environment';
import { policyAccount } from './policy-account';
import { policyApiVersion } from './policy-api-version';
import { policyMissing } from './policy-missing';
import { policyUnbound } from './policy-unbound';
import { privateKeyOnNodes } from './private-key-on-nodes';
import { probeTarget } from './probe-target';
import { rbacMissing } from './rbac-missing';
import { refitEndpoint } from './refit-endpoint';
import { refitTls } from './refit-tls';
import { resourceNames } from './resource-names';
import { resourceOfferedTwice } from './resource-offered-twice';
import { schedulerName } from './scheduler-name';
import { selectorMatchesNothing } from './selector-matches-nothing';
import { serviceAccountMissing } from './service-account-missing';
import { serviceMonitorTarget } from './service-monitor-target';
import { serviceTargetPort } from './service-target-port';
import { tlsSecret } from './tls-secret';
import { volumeMount } from './volume-mount';
import { volumeSource } from './volume-source';
import { webhookCa } from './webhook-ca';
import { webhookCatchesHami } from './webhook-catches-hami';
import { webhookTarget } from './webhook-target';
import { webhookUrl } from './webhook-url';

/** In the order of their topics. */
export const RULES: readonly Rule[] = [
  serviceAccountMissing,
  bindingSubjectMissing,
  bindingRoleMissing,
  pluginIdentity,
  rbacMissing,
  agentMintsTokens,
  agentUnconfined,
  containerPort,
  listenAddress,
  listenerClash,
  serviceTargetPort,
  selectorMatchesNothing,
  webhookTarget,
  webhookUrl,
  probeTarget,
  extenderUrl,
  refitEndpoint,
  networkPolicyPort,
  serviceMonitorTarget,
  nodePortClash,
  extenderExposed,
  tlsSecret,
  webhookCa,
  certificateNames,
  refitTls,
  privateKeyOnNodes,
  certgenTarget,
  certgenDropsConditions,
  apiServerBlocked,
  callerBlocked,
  policyUnbound,
  policyMissing,
  policyAccount,
  policyApiVersion,
  webhookCatchesHami,
  schedulerName,
  leaseMismatch,
  leaderElection,
  resourceNames,
  managedResourceTwice,
  flagVersion,
  configFile,
  deviceConfig,
  podEnvironment,
  hostPaths,
  volumeSource,
  volumeMount,
  resourceOfferedTwice,
  nodeLabelSelfAssigned,
  claimStatusGrant,
  adminAccessNamespace,
  noObjects,
  invalidObject,
  duplicateObject,
  invalidSetting,
];

/** Every id that a finding can have. The runner itself reports on waivers. */
export const RULE_DESCRIPTIONS: readonly RuleDescription[] = [...RULES, invalidWaiver, unusedWaiver];
