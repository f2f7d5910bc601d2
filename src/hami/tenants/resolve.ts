import { posix } from 'node:path';
import { KUBE_SINCE } from '../../manifest/kube-version';
import type { LabelSelector } from '../../settings/kubernetes-types';
import type { Filled } from '../../settings/setting';
import { nearest } from '../../util/nearest';
import type { Context } from '../context';
import { pluginSettings } from '../device-plugin/settings';
import type { Devices } from '../devices/resolve';
import type { Webhook } from '../webhook/resolve';
import { DeviceResource, deviceResources, namesOf } from './resources';
import { tenantSettings } from './settings';

export interface Tenants extends Filled<typeof tenantSettings.rows> {
  readonly namespaceSelector: LabelSelector;
  /** For each namespace, the `hard` of its ResourceQuota. */
  readonly quotas: Readonly<Record<string, Readonly<Record<string, number>>>>;
  readonly resources: readonly DeviceResource[];
  /** Where NVIDIA's plugin mounts HAMi's library and its cache in a container. */
  readonly libraryFolder: string;
}

export function resolveTenants(context: Context, parts: { devices: Devices; webhook?: Webhook }): Tenants | undefined {
  const { report, kube } = context;
  if (Object.keys(context.given(tenantSettings)).length === 0) return undefined;
  const settings = context.settings(tenantSettings);
  const { namespaceSelector = {} } = settings;
  const { matchLabels = {}, matchExpressions = [] } = namespaceSelector;
  // An empty selector would select the GPU Operator's namespace too, whose pods need every card.
  if (Object.keys(matchLabels).length + matchExpressions.length === 0) {
    const message = 'Say which namespaces are tenants, as in { matchLabels: { example.com/tenant: "true" } }.';
    report.error('tenants.namespaceSelector', `Is required, and cannot be empty. ${message}`);
  }
  if (kube.minor < KUBE_SINCE.admissionPolicies) {
    const cause = `Needs admission policies, which came in Kubernetes 1.${KUBE_SINCE.admissionPolicies}, and this is ${kube.tag}`;
    report.error('tenants.namespaceSelector', `${cause}. Upgrade the cluster, or remove the tenants' settings.`);
  }
  const resources = deviceResources(parts.devices);
  const quotas = Object.entries(settings.quotas).map(([namespace, amounts]) => {
    warnIfUnguarded(context, namespace, parts.webhook);
    return [namespace, hardLimits(context, namespace, amounts, resources)];
  });
  return {
    ...settings,
    namespaceSelector,
    quotas: Object.fromEntries(quotas),
    resources,
    libraryFolder: posix.join(context.settings(pluginSettings).hostRoot, 'vgpu'),
  };
}

/** HAMi reads only `limits.` followed by a memory or core resource. Kubernetes accepts any key, and ignores the rest. */
function hardLimits(
  { report, release }: Context,
  namespace: string,
  amounts: Readonly<Record<string, number>>,
  resources: readonly DeviceResource[],
): Record<string, number> {
  const counted = resources.filter(({ role }) => role === 'memory' || role === 'cores');
  const hard: Record<string, number> = {};
  for (const [key, amount] of Object.entries(amounts)) {
    const path = ['tenants', 'quotas', namespace, key];
    const name = key.replace(/^limits\./, '');
    const vendor = resources.find((resource) => resource.name === name)?.vendor;
    if (counted.some((resource) => resource.name === name)) {
      if (!release.enforcesAllQuotas && (vendor !== 'nvidia' || amount === 0)) {
        const cause = `HAMi ${release.minor} ignores a quota of 0, and those of other vendors than NVIDIA`;
        report.error(path, `${cause}. Upgrade HAMi, or limit the number of devices in a ResourceQuota of your own.`);
      }
      if (`limits.${name}` in hard) report.error(path, `${name} has two quotas in this namespace. Remove one.`);
      hard[`limits.${name}`] = amount;
      continue;
    }
    const names = namesOf(counted, vendor);
    const instead = vendor ? names.join(' or ') : nearest(name, names);
    const cause = 'HAMi counts only the memory and core resources of the vendors that are on';
    report.error(path, `${cause}. ${instead ? `Write ${instead}` : 'Use a ResourceQuota of your own'}.`);
  }
  if (Object.keys(amounts).length === 0) {
    report.warn('no-effect', ['tenants', 'quotas', namespace], 'Limits nothing. Give a resource and its amount.');
  }
  return hard;
}

/** A quota shows that the namespace is meant as a tenant. The labels of namespaces are not known here. */
function warnIfUnguarded({ report, namespace: own }: Context, namespace: string, webhook: Webhook | undefined): void {
  const path = ['tenants', 'quotas', namespace];
  if (namespace === own) {
    const message = "This is HAMi's own namespace, where the policies do not apply, so pods can evade the quota.";
    report.warn('tenant-namespace', path, `${message} Give the tenant another namespace.`);
  } else if (webhook?.excludedNamespaces.includes(namespace)) {
    const message = 'The webhook skips this namespace, so the policies refuse every accelerator pod in it.';
    report.warn('tenant-namespace', path, `${message} Remove it from ${report.name('webhook.excludedNamespaces')}.`);
  }
}
