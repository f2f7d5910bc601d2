// Warnings for values that we read as Helm does, with a result that may surprise their author.
import { VENDOR_NAMES } from '../hami/devices/vendors';
import type { Installation } from '../hami/installation';
import { pluginSettings } from '../hami/device-plugin/settings';
import { isRecord } from '../util/data';
import type { Draft } from './draft';
import type { Entry } from './entries';
import { ALIYUN } from '../hami/common/images';

export function remark(draft: Draft, entries: readonly Entry[], installation: Installation): void {
  mergedNodeSelector(draft, entries, installation);
  shortenedResourceLists(draft, installation);
  partlyNamedImages(draft, installation);
  quotedFalse(draft, entries);
}

/** Helm's `if` takes any string that is not empty for true. */
function quotedFalse(draft: Draft, entries: readonly Entry[]): void {
  for (const [key, { node, value }] of new Map(entries.map((entry) => [entry.key, entry]))) {
    if (!key.endsWith('.enabled') || value !== false || node.kind !== 'scalar' || node.value === false) continue;
    const message = 'Is read as false, but Helm takes the string "false" for true. Write a bare true or false.';
    draft.warn('quoted-false', key, message);
  }
}

/** The label stays, because dropping it would put a privileged pod on more nodes. */
function mergedNodeSelector(draft: Draft, entries: readonly Entry[], { devicePlugin }: Installation): void {
  const key = 'devicePlugin.nvidiaNodeSelector';
  const selector = Object.entries(devicePlugin?.pod.nodeSelector ?? {});
  const written = (label: string): boolean =>
    entries.some(
      ({ key: other, inner, value }) => other === key && (inner[0] === label || (isRecord(value) && label in value)),
    );
  const inherited = selector.find(([label]) => label in pluginSettings.rows.nodeSelector.default && !written(label));
  if (inherited === undefined || draft.value(key) === undefined) return;
  const effective = selector.map((pair) => pair.join('=')).join(',');
  draft.warn(
    'merged-node-selector',
    key,
    `The plugin runs only on nodes with ${effective}, because maps merge with the default. To drop ${inherited.join('=')}, add "${inherited[0]}: null".`,
  );
}

/** In the chart, these vendors' lists replace their own names. Here a list only adds. */
function shortenedResourceLists(draft: Draft, { devices, release }: Installation): void {
  for (const vendor of VENDOR_NAMES.filter((name) => !release.chartAddsResourcesOf.includes(name))) {
    const key = `devices.${vendor}.customresources`;
    const list = draft.value(key);
    const kept = Array.isArray(list)
      ? (devices.managedResources[vendor] ?? []).filter((name) => !list.includes(name))
      : [];
    if (kept.length === 0) continue;
    draft.note(
      'resources-kept',
      key,
      `The vendor's own names stay managed too: ${kept.join(', ')}. To drop them, set devices.${vendor}.enabled to false.`,
    );
  }
}

/** Older charts have other defaults for these two, so values that name a mirror only in part mean another image here. */
function partlyNamedImages(draft: Draft, { release, scheduler, tls }: Installation): void {
  const images = [
    {
      key: 'scheduler.kubeScheduler.image',
      image: scheduler.kubeScheduler?.image,
      inChart: { registry: ALIYUN.registry, repository: 'google_containers/kube-scheduler' },
    },
    {
      key: 'scheduler.patch.imageNew',
      image: tls?.source === 'certgen' ? tls.container.image : undefined,
      inChart: { registry: 'docker.io', repository: 'liangjw/kube-webhook-certgen', tag: 'v1.1.1' },
    },
  ];
  for (const { key, image, inChart } of images) {
    if (!release.chartHasOtherImages || image === undefined || image.published) continue;
    const registry = ['global.imageRegistry', `${key}.registry`].find((one) => draft.value(one) !== undefined);
    const isGiven = (part: string): boolean =>
      (part === 'registry' ? registry : draft.value(`${key}.${part}`)) !== undefined;
    const missing = Object.entries(inChart)
      .filter(([part, value]) => !isGiven(part) && Reflect.get(image, part) !== value)
      .map(([part]) => part);
    if (missing.length === 0) continue;
    const message = `This pulls ${image.reference}, which is not what HAMi's ${release.minor} chart would. Mirror that, or set the ${missing.join(' and ')} under ${key}.`;
    draft.warn('partly-named-image', registry ?? `${key}.repository`, message);
  }
}
