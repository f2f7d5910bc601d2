// Where several keys of the chart are one prop, or a key means more than its prop.
import { isIPv6 } from 'node:net';
import { posix } from 'node:path';
import { parseBindAddress } from '../util/addresses';
import { valueAt } from '../util/data';
import { PRESETS } from '../hami/presets';
import type { Preset } from '../hami/props';
import { steps } from '../settings/report';
import { deriveTls } from './derive-tls';
import type { Draft } from './draft';
import { ALL_SETTINGS } from '../hami/all-settings';
import { isNodePort, listener } from '../hami/common/listener';
import type { HamiPath } from '../hami/context';
import { pluginSettings } from '../hami/device-plugin/settings';
import { schedulerSettings, serviceSettings } from '../hami/scheduler/settings';

const METRICS_PORT = listener(schedulerSettings.rows.metricsBindAddress.default).port;
const NODE_PORT = serviceSettings.rows.nodePort.default;
const MONITOR_PORT = pluginSettings.rows.service.rows.metricsPort.default;
const OPT_IN_PARTS = ALL_SETTINGS.filter(({ row }) => row.optIn).map(({ prop }) => prop as HamiPath);

export function derive(draft: Draft): void {
  const derivations = [
    optIns,
    hostRoot,
    metricsPort,
    nodePort,
    monitorNodePort,
    disruptionBudget,
    schedulerConfigFlag,
    webhookUrl,
    refit,
    ascendMode,
    deriveTls,
  ];
  for (const derivation of derivations) derivation(draft);
}

/** In props these parts are on once they are given. In values they wait for `enabled: true`. */
function optIns(draft: Draft): void {
  const preset = PRESETS[draft.get('preset') as Preset];
  for (const part of OPT_IN_PARTS) {
    const enabled = `${part}.enabled` as HamiPath;
    if (draft.get(part) !== undefined && draft.get(enabled) === undefined)
      draft.set(enabled, valueAt(preset, steps(enabled)) ?? false);
  }
}

const HOST_PATHS = {
  'global.gpuHookPath': '',
  'devicePlugin.libPath': '/vgpu',
  'devicePlugin.monitor.ctrPath': '/vgpu/containers',
};

/** The plugin hands the kubelet paths below its root, so the library is found only if the three keys agree. */
function hostRoot(draft: Draft): void {
  let first: { key: string; root: string } | undefined;
  for (const [key, suffix] of Object.entries(HOST_PATHS)) {
    const value = draft.value(key);
    if (typeof value !== 'string' || !value.startsWith('/')) continue;
    const path = posix.resolve(value);
    const expected = first && posix.join(first.root, suffix);
    if (first && path !== expected) {
      draft.error(
        key,
        `Does not fit ${draft.name(first.key)}, so containers would not find HAMi's files. Remove it, or set it to ${expected}.`,
      );
    } else if (!path.endsWith(suffix)) {
      draft.error(key, `HAMi looks for a folder that ends in ${suffix}. Set it to ${posix.join(path, suffix)}.`);
    } else {
      first ??= { key, root: path.slice(0, path.length - suffix.length) || '/' };
    }
  }
  if (first && draft.get('devicePlugin.hostRoot') === undefined) draft.set('devicePlugin.hostRoot', first.root);
}

function metricsPort(draft: Draft): void {
  const [key, prop] = ['scheduler.service.monitorTargetPort', 'scheduler.metricsBindAddress'] as const;
  const port = draft.value(key);
  const listening = parseBindAddress(String(draft.get(prop) ?? `:${METRICS_PORT}`));
  if (typeof port !== 'number' || listening === undefined || listening.port === port) return;
  // Whichever of the two is still the chart's default was only copied.
  if (port === METRICS_PORT) {
    draft.note('no-effect', key, `Has no effect. The Service follows ${draft.name(prop)} to port ${listening.port}.`);
  } else if (listening.port === METRICS_PORT && listening.host === '') {
    if (draft.get(prop) !== undefined)
      draft.note('no-effect', prop, `Has no effect. The listener follows ${draft.name(key)} to port ${port}.`);
    draft.set(prop, `:${port}`);
  } else {
    draft.error(key, `Nothing listens on ${port}: ${draft.name(prop)} says ${listening.port}. Remove one of the two.`);
  }
}

/** A node port without a type was written for the 2.10 chart's NodePort default, and is refused later. */
function nodePort(draft: Draft): void {
  const [type, port] = [draft.get('scheduler.service.type'), draft.get('scheduler.service.nodePort')];
  if (port === undefined || type === 'NodePort' || (type === undefined && port !== NODE_PORT)) return;
  draft.note(
    'no-effect',
    'scheduler.service.schedulerPort',
    'Has no effect, because the type of the Service is not NodePort.',
  );
  draft.remove('scheduler.service.nodePort');
}

function monitorNodePort(draft: Draft): void {
  const port = Number(draft.get('devicePlugin.service.metricsPort'));
  if (draft.get('devicePlugin.service.type') !== undefined || port === MONITOR_PORT || !isNodePort(port)) return;
  draft.warn(
    'node-port',
    'devicePlugin.service.httpPort',
    'Opens no node port, because the Service is ClusterIP by default. For one, set devicePlugin.service.type to NodePort.',
  );
}

function disruptionBudget(draft: Draft): void {
  const prop = 'scheduler.disruptionBudget';
  if (draft.get(`${prop}.maxUnavailable`) === undefined || draft.get(`${prop}.minAvailable`) === undefined) return;
  draft.note(
    'no-effect',
    'scheduler.podDisruptionBudget.minAvailable',
    'Has no effect, because maxUnavailable is set.',
  );
  draft.remove(`${prop}.minAvailable`);
}

/** The chart's list must name the config file. Ours always does. */
function schedulerConfigFlag(draft: Draft): void {
  const prop = 'scheduler.kubeScheduler.extraArgs';
  const args = draft.get(prop);
  if (Array.isArray(args))
    draft.set(
      prop,
      args.filter((arg) => arg !== '--config=/config/config.yaml'),
    );
}

function webhookUrl(draft: Draft): void {
  const key = (name: string): string => `scheduler.admissionWebhook.customURL.${name}`;
  const [host = '127.0.0.1', port = NODE_PORT, path = '/webhook'] = ['host', 'port', 'path'].map((name) =>
    draft.value(key(name)),
  );
  if (!draft.value(key('enabled'))) {
    const given = ['host', 'port', 'path'].find((name) => draft.value(key(name)) !== undefined);
    if (given) draft.note('no-effect', key(given), 'Has no effect, because customURL is not enabled.');
  } else if (!String(path).startsWith('/')) {
    draft.error(key('path'), 'A path starts with "/". Give one such as /webhook.');
  } else if (port === NODE_PORT && draft.get('scheduler.service.type') === undefined) {
    draft.error(
      key('enabled'),
      `The URL names the node port ${port}, but the Service is ClusterIP by default. Set scheduler.service.type to NodePort.`,
    );
  } else {
    draft.set(
      'webhook.url',
      `https://${isIPv6(String(host)) ? `[${String(host)}]` : String(host)}:${String(port)}${String(path)}`,
    );
  }
}

function refit(draft: Draft): void {
  const key = 'devicePlugin.numaRefit.tlsInsecure';
  if (!draft.value(key)) return;
  if (draft.get('devicePlugin.numaRefit.enabled') !== true)
    draft.note('no-effect', key, 'Has no effect, because NUMA refit is not enabled.');
  else
    draft.error(
      key,
      "The plugin does not send its token over unverified TLS. Remove this: it is given the scheduler's CA.",
    );
}

function ascendMode(draft: Draft): void {
  const [key, prop] = ['devices.ascend.hamiVnpuCore', 'devices.ascend.hamiVnpuMode'] as const;
  if (!draft.value(key)) return;
  if (draft.get(prop) === undefined) draft.set(prop, 'hami-core');
  else draft.note('no-effect', key, 'Has no effect, because hamiVnpuMode is set.');
}
