import * as z from 'zod/mini';
import { VENDOR_NAMES } from '../../model/devices/vendors';
import { PLUGIN_DEFAULTS } from '../../model/resolve/device-plugin';
import { absolutePath, anyText, boolean, port, Schema } from '../../settings/schemas';
import { vendors } from '../../model/schema/devices';
import { fieldsOf } from '../../settings/walk';
import { image as imageSchema } from '../../model/schema/workload';
import { isRecord, Json } from '../../util/data';
import type { Keys, LiveKey } from './key';

type Entry = string | LiveKey;

/** Keys below `key` that set props below `prop`. An entry's prop is relative, and a bare name stands for both. */
function section(key: string, prop: string, same: readonly string[], others: Keys<Entry> = {}): Keys<LiveKey> {
  const join = (parent: string, child: string): string => [parent, child].filter(Boolean).join('.');
  const entries: [string, Entry][] = [...same.map((name): [string, Entry] => [name, name]), ...Object.entries(others)];
  return Object.fromEntries(
    entries.map(([name, entry]) => {
      const live = typeof entry === 'string' ? { prop: entry } : entry;
      return [join(key, name), { ...live, prop: join(prop, live.prop) }];
    }),
  );
}

const onByDefault = (prop: string): LiveKey => ({ prop, deleted: false });
const mayBeEmpty = (prop: string): LiveKey => ({ prop, keepsEmpty: true, deleted: '' });
const derived = (prop: string, schema: Schema, description: string): LiveKey => ({
  prop,
  own: { schema, description },
});

/** The 2.10 chart's default is a map, so people write one. */
function envList(value: Json): Json {
  return isRecord(value)
    ? Object.entries(value).map(([name, text]) => ({ name, value: typeof text === 'object' ? text : String(text) }))
    : value;
}

function image(key: string, prop: string): Keys<LiveKey> {
  return section(key, prop, ['repository', 'tag', 'pullPolicy', 'pullSecrets'], {
    registry: { prop: 'registry', keepsEmpty: true },
  });
}

function container(key: string, prop: string, argsKey: string | null = 'extraArgs'): Keys<LiveKey> {
  return {
    ...image(`${key}.image`, `${prop}.image`),
    ...section(key, prop, ['resources'], {
      ...(argsKey && { [argsKey]: { prop: 'extraArgs', deleted: [] } }),
      extraEnvs: { prop: 'extraEnv', convert: envList },
    }),
  };
}

function pod(key: string, prop: string, nodeSelector: Keys<Entry> = { nodeSelector: 'nodeSelector' }): Keys<LiveKey> {
  return section(key, prop, ['affinity', 'podAnnotations', 'podLabels'], {
    ...nodeSelector,
    tolerations: { prop: 'tolerations', deleted: [] },
    priorityClassName: mayBeEmpty('priorityClassName'),
  });
}

const GENERAL: Keys<LiveKey> = {
  ...section(
    '',
    '',
    [
      'kubeVersion',
      'hamiVersion',
      'preset',
      'createNamespace',
      'nameOverride',
      'fullnameOverride',
      'legacyMetrics',
      'patches',
    ],
    {
      namespaceOverride: 'namespace',
      schedulerName: 'scheduler.name',
      'prometheus.enabled': 'serviceMonitors',
      'device-config.content': 'devices.rawConfig',
      'platform.openshift': 'openshift.enabled',
      'openshift.securityContextConstraints.name': { prop: 'openshift.sccName', keepsEmpty: true },
      'openshift.securityContextConstraints.create': onByDefault('openshift.createScc'),
    },
  ),
  ...section('global', '', ['labels', 'annotations'], {
    imageRegistry: 'images.registry',
    imageSource: 'images.source',
    imageTag: 'images.tag',
    imagePullSecrets: 'images.pullSecrets',
    gpuHookPath: 'devicePlugin.hostRoot',
  }),
  ...section('selinux', 'selinux', ['enabled', 'type', 'level']),
  ...section('admissionPolicies', 'admissionPolicies', ['enabled', 'mode']),
  ...section('checks', 'checks', ['waivers', 'external']),
};

const SCHEDULER: Keys<LiveKey> = {
  ...pod('scheduler', 'scheduler'),
  ...section(
    'scheduler',
    'scheduler',
    [
      'replicas',
      'strategy',
      'nodeName',
      'hostNetwork',
      'nodeLabelSelector',
      'nodeLockRetryTimeout',
      'kubeBurst',
      'extenderPort',
      'metricsBindAddress',
      'profilingBindAddress',
      'livenessProbe',
    ],
    {
      serviceAccountName: 'serviceAccount',
      leaderElect: onByDefault('leaderElection'),
      forceOverwriteDefaultScheduler: onByDefault('forceOverwriteDefaultScheduler'),
      nodeLockExpire: 'nodeLockTimeout',
      extenderHTTPTimeout: 'extenderTimeoutSeconds',
      kubeQPS: 'kubeQps',
      kubeTimeout: 'kubeTimeoutSeconds',
      'defaultSchedulerPolicy.nodeSchedulerPolicy': 'nodePolicy',
      'defaultSchedulerPolicy.gpuSchedulerPolicy': 'gpuPolicy',
      'defaultSchedulerPolicy.nodeAffinityScoreWeight': 'nodeAffinityScoreWeight',
      'podDisruptionBudget.minAvailable': 'disruptionBudget.minAvailable',
      'podDisruptionBudget.maxUnavailable': 'disruptionBudget.maxUnavailable',
      'kubeScheduler.enabled': onByDefault('kubeScheduler.enabled'),
      'service.httpTargetPort': 'port',
      'service.monitorTargetPort': derived(
        'metricsBindAddress',
        z.union([port, z.literal('metrics')], 'a port, or "metrics"'),
        'The port of `scheduler.metricsBindAddress`. The listener follows it.',
      ),
    },
  ),
  'scheduler.overwriteEnv': { prop: 'devices.overwriteEnv' },
  ...container('scheduler.extender', 'scheduler.extender'),
  ...container('scheduler.kubeScheduler', 'scheduler.kubeScheduler', 'extraNewArgs'),
  ...section('scheduler.service', 'scheduler.service', ['type', 'labels', 'annotations'], {
    httpPort: 'port',
    schedulerPort: 'nodePort',
    monitorPort: 'metricsPort',
  }),
  ...section('scheduler.networkPolicy', 'scheduler.networkPolicy', [
    'enabled',
    'apiServerCidrs',
    'extraFrom',
    'metricsFrom',
  ]),
};

const ADMISSION: Keys<LiveKey> = {
  ...section(
    'scheduler.admissionWebhook',
    'webhook',
    ['failurePolicy', 'reinvocationPolicy', 'timeoutSeconds', 'namespaceSelector', 'objectSelector'],
    {
      enabled: onByDefault('enabled'),
      manageNamespaceSelector: 'manageNamespaceSelector',
      whitelistNamespaces: 'excludedNamespaces',
      'customURL.host': derived(
        'url',
        anyText,
        'The host of that URL, 127.0.0.1 by default. It is added to the certificate.',
      ),
      'customURL.port': derived('url', port, 'The port of that URL, 31998 by default.'),
      'customURL.path': derived('url', anyText, 'The path of that URL, /webhook by default.'),
      'customURL.enabled': derived('url', boolean, 'Whether the API server calls a URL instead of the Service.'),
    },
  ),
  ...pod('scheduler.patch', 'tls'),
  ...image('scheduler.patch.imageNew', 'tls.image'),
  ...section('scheduler', 'tls', [], {
    'patch.enabled': {
      ...derived('source', boolean, 'Whether Jobs make the certificate, if nothing else does. True by default.'),
      deleted: false,
    },
    'patch.image': derived(
      'oldImage',
      z.union([anyText, imageSchema], 'an image'),
      'Has no effect: it was for Kubernetes before 1.22. Use `imageNew`.',
    ),
    'patch.runAsUser': 'runAsUser',
    'patch.resources': 'resources',
    'certManager.enabled': derived('source', boolean, 'Whether cert-manager issues the certificate. False by default.'),
    'certManager.issuerRef': 'issuerRef',
    'tls.existingSecret': 'secretName',
    'tls.caBundle': 'caBundle',
    'tls.caKey': 'caKey',
  }),
};

const DEVICE_PLUGIN: Keys<LiveKey> = {
  ...pod('devicePlugin', 'devicePlugin', {
    nvidiaNodeSelector: { prop: 'nodeSelector', base: PLUGIN_DEFAULTS.nodeSelector, deleted: {} },
  }),
  ...container('devicePlugin', 'devicePlugin'),
  ...section(
    'devicePlugin',
    'devicePlugin',
    ['migStrategy', 'deviceListStrategy', 'reportNodeCapacity', 'hostNetwork', 'updateStrategy'],
    {
      enabled: onByDefault('enabled'),
      serviceAccountName: 'serviceAccount',
      libPath: derived(
        'hostRoot',
        absolutePath,
        '`vgpu` in `global.gpuHookPath`. Any one of the three paths sets the others.',
      ),
      pluginPath: 'kubeletPluginPath',
      nvidiaDriverRoot: mayBeEmpty('driverRoot'),
      nvidiaHookPath: 'cdiHookPath',
      disablecorelimit: 'disableCoreLimit',
      passDeviceSpecsEnabled: onByDefault('passDeviceSpecs'),
      gdrcopyEnabled: 'gdrcopy',
      gdsEnabled: 'gds',
      mofedEnabled: 'mofed',
      hostPID: onByDefault('hostPid'),
      securityContext: { prop: 'securityContext', base: PLUGIN_DEFAULTS.securityContext, deleted: {} },
      'hostPIDBroker.enabled': 'hostPidBroker',
      'vgpuCache.gracePeriod': 'cacheGracePeriod',
      'nodeConfiguration.config': {
        prop: 'nodeConfig',
        convert: (value) => (isRecord(value) ? JSON.stringify(value, undefined, 2) : value),
      },
      'nodeConfiguration.externalConfigName': 'nodeConfigMap',
      'monitor.ctrPath': derived('hostRoot', absolutePath, '`vgpu/containers` in `global.gpuHookPath`.'),
      'monitor.disableHAMiCoreForWholeGPU': 'bypassForWholeGpu',
    },
  ),
  ...section('devicePlugin.gpuOperatorToolkitReady', 'devicePlugin.gpuOperatorWait', ['enabled', 'hostPath'], {
    securityContext: { prop: 'securityContext', base: PLUGIN_DEFAULTS.waitSecurityContext, deleted: {} },
  }),
  ...section('devicePlugin.numaRefit', 'devicePlugin.numaRefit', ['enabled', 'caSecret', 'caFile'], {
    schedulerEndpoint: 'endpoint',
    tlsInsecure: derived(
      'tlsInsecure',
      boolean,
      'Must be false when refit is enabled: the plugin sends its token only over verified TLS.',
    ),
  }),
  ...container('devicePlugin.monitor', 'devicePlugin.monitor'),
  ...section(
    'devicePlugin.monitor',
    'devicePlugin.monitor',
    ['metricsBindAddress', 'resyncInterval', 'migInstanceAccess'],
    {
      'probes.enabled': onByDefault('probes'),
      securityContext: { prop: 'securityContext', base: PLUGIN_DEFAULTS.monitorSecurityContext, deleted: {} },
    },
  ),
  ...section('devicePlugin.service', 'devicePlugin.service', ['type', 'labels', 'annotations'], {
    httpPort: 'metricsPort',
  }),
  ...section('mockDevicePlugin', 'mockDevicePlugin', ['enabled'], { serviceAccountName: 'serviceAccount' }),
  ...pod('mockDevicePlugin', 'mockDevicePlugin'),
  ...container('mockDevicePlugin', 'mockDevicePlugin', null),
};

function vendor(name: (typeof VENDOR_NAMES)[number]): Keys<LiveKey> {
  const { extraResources, runtimeClassName, ...same } = fieldsOf(vendors[name]);
  return section(`devices.${name}`, `devices.${name}`, Object.keys(same), {
    customresources: 'extraResources',
    ...(runtimeClassName && { runtimeClassName: mayBeEmpty('runtimeClassName') }),
  });
}

const DEVICES: Keys<LiveKey> = {
  ...Object.fromEntries(VENDOR_NAMES.flatMap((name) => Object.entries(vendor(name)))),
  'devices.nvidia.createRuntimeClass': { prop: 'devicePlugin.createRuntimeClass' },
  'devices.ascend.hamiVnpuCore': derived(
    'devices.ascend.hamiVnpuMode',
    boolean,
    'True means the mode `hami-core`, unless `hamiVnpuMode` is set.',
  ),
};

/** Every key of HAMi's 2.11 chart, and ours. */
export const LIVE_KEYS: Keys<LiveKey> = { ...GENERAL, ...SCHEDULER, ...ADMISSION, ...DEVICE_PLUGIN, ...DEVICES };
