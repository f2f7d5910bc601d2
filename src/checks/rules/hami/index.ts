import { hamiPrograms } from '../../hami/programs';
import type { Pack } from '../../rule';
import { apiServerBlocked } from './api-server-blocked';
import { ascendPlugin } from './ascend-plugin';
import { callerBlocked } from './caller-blocked';
import { hamiCertificateNames } from './certificate-names';
import { configFile } from './config-file';
import { containerPort } from './container-port';
import { deviceConfig } from './device-config';
import { extenderExposed } from './extender-exposed';
import { extenderUrl } from './extender-url';
import { EXTENDED_RULES } from './extensions';
import { flagValue } from './flag-value';
import { flagVersion } from './flag-version';
import { hamiVersionsMixed, hamiVersionUnknown } from './hami-version';
import { gpuOperatorCdi } from './gpu-operator-cdi';
import { hostPaths } from './host-paths';
import { kubeSchedulerVersion } from './kube-scheduler-version';
import { leaderElection } from './leader-election';
import { leaseMismatch } from './lease-mismatch';
import { listenAddress } from './listen-address';
import { listenerClash } from './listener-clash';
import { managedResourceTwice } from './managed-resource-twice';
import { metricNames } from './metric-names';
import { networkPolicyPort } from './network-policy-port';
import { nodeConfig } from './node-config';
import { pluginIdentity } from './plugin-identity';
import { podEnvironment } from './pod-environment';
import { privateKeyOnNodes } from './private-key-on-nodes';
import { rbacMissing } from './rbac-missing';
import { refitEndpoint } from './refit-endpoint';
import { refitTls } from './refit-tls';
import { resourceNames } from './resource-names';
import { resourceOfferedTwice } from './resource-offered-twice';
import { schedulerName } from './scheduler-name';
import { tlsSecret } from './tls-secret';
import { hamiWebhookCa } from './webhook-ca';
import { webhookCatchesHami } from './webhook-catches-hami';
import { webhookUrl } from './webhook-url';
import { WORKLOAD_RULES } from './workloads';

export const HAMI_PACK: Pack = {
  programs: hamiPrograms,
  rules: [
    ...EXTENDED_RULES,
    ...WORKLOAD_RULES,
    pluginIdentity,
    rbacMissing,
    containerPort,
    listenAddress,
    listenerClash,
    webhookUrl,
    extenderUrl,
    refitEndpoint,
    networkPolicyPort,
    extenderExposed,
    tlsSecret,
    hamiWebhookCa,
    hamiCertificateNames,
    gpuOperatorCdi,
    refitTls,
    privateKeyOnNodes,
    apiServerBlocked,
    callerBlocked,
    webhookCatchesHami,
    schedulerName,
    kubeSchedulerVersion,
    leaseMismatch,
    leaderElection,
    resourceNames,
    managedResourceTwice,
    hamiVersionUnknown,
    hamiVersionsMixed,
    flagVersion,
    flagValue,
    configFile,
    deviceConfig,
    nodeConfig,
    ascendPlugin,
    podEnvironment,
    hostPaths,
    resourceOfferedTwice,
    metricNames,
  ],
};
