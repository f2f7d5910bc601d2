// Where values mean what they do in Helm, but not what their author may think.
import { VENDOR_NAMES } from '../model/devices/vendors';
import type { Installation } from '../model/installation';
import { PLUGIN_DEFAULTS } from '../model/resolve/device-plugin';
import { isRecord } from '../util/data';
import type { Draft } from './draft';
import type { Setting } from './settings';

export function remark(draft: Draft, settings: readonly Setting[], installation: Installation): void {
  mergedNodeSelector(draft, settings, installation);
  shortenedResourceLists(draft, installation);
  partlyNamedImages(draft, installation);
}

/** The label stays, because dropping it would put a privileged pod on more nodes. */
function mergedNodeSelector(draft: Draft, settings: readonly Setting[], { devicePlugin }: Installation): void {
  const key = 'devicePlugin.nvidiaNodeSelector';
  const selector = Object.entries(devicePlugin?.pod.nodeSelector ?? {});
  const written = (label: string): boolean =>
    settings.some(
      ({ key: other, inner, value }) => other === key && (inner[0] === label || (isRecord(value) && label in value)),
    );
  const inherited = selector.find(([label]) => label in PLUGIN_DEFAULTS.nodeSelector && !written(label));
  if (inherited === undefined || draft.value(key) === undefined) return;
  const effective = selector.map((pair) => pair.join('=')).join(',');
  draft.tell(
    'warning',
    key,
    `The plugin runs only on nodes with ${effective}, because maps merge with the default. To drop ${inherited.join('=')}, add "${inherited[0]}: null".`,
  );
}

/** In the chart, these vendors' lists replace their own names. Here a list only adds. */
function shortenedResourceLists(draft: Draft, { devices, release }: Installation): void {
  const onlyAdding = [
    'nvidia',
    'cambricon',
    'hygon',
    'metax',
    ...(release.minor === '2.10' ? [] : ['enflame', 'kunlun', 'vastai', 'biren']),
  ];
  for (const vendor of VENDOR_NAMES.filter((name) => !onlyAdding.includes(name))) {
    const key = `devices.${vendor}.customresources`;
    const list = draft.value(key);
    const kept = Array.isArray(list)
      ? (devices.managedResources[vendor] ?? []).filter((name) => !list.includes(name))
      : [];
    if (kept.length === 0) continue;
    draft.tell(
      'notice',
      key,
      `The vendor's own names stay managed too: ${kept.join(', ')}. To drop them, set devices.${vendor}.enabled to false.`,
    );
  }
}

/** The 2.10 chart has other defaults for these two, so values that name a mirror only in part mean another image here. */
function partlyNamedImages(draft: Draft, { release, scheduler, tls }: Installation): void {
  const images = [
    { key: 'scheduler.kubeScheduler.image', image: scheduler.kubeScheduler?.image, parts: ['repository'] },
    {
      key: 'scheduler.patch.imageNew',
      image: tls?.source === 'certgen' ? tls.image : undefined,
      parts: ['repository', 'tag'],
    },
  ];
  for (const { key, image, parts } of images) {
    if (release.minor !== '2.10' || image === undefined || image.published) continue;
    const registry = ['global.imageRegistry', `${key}.registry`].find((one) => draft.value(one) !== undefined);
    const missing = [...(registry ? [] : ['registry']), ...parts].filter(
      (part) => draft.value(`${key}.${part}`) === undefined,
    );
    if (missing.length === 0) continue;
    const message = `This pulls ${image.reference}, which is not what HAMi's 2.10 chart would. Mirror that, or set the ${missing.join(' and ')} under ${key}.`;
    draft.tell('warning', registry ?? `${key}.repository`, message);
  }
}
