// Where values mean what they do in Helm, but not what their author may think.
import { VENDOR_NAMES } from '../model/devices/vendors';
import type { Installation } from '../model/installation';
import { PLUGIN_DEFAULTS } from '../model/resolve/device-plugin';
import { isRecord } from '../yaml/node';
import type { Draft } from './draft';
import type { Setting } from './settings';

export function remark(draft: Draft, settings: readonly Setting[], installation: Installation): void {
  mergedNodeSelector(draft, settings, installation);
  shortenedResourceLists(draft, installation);
  mirroredImages(draft, installation);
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

function mirroredImages(draft: Draft, { release, props }: Installation): void {
  const namesBoth = props.scheduler?.kubeScheduler?.image?.repository && draft.get('tls.image.repository');
  if (release.minor !== '2.10' || !props.images?.registry || namesBoth) return;
  draft.tell(
    'warning',
    'global.imageRegistry',
    "kube-scheduler and certgen have other repositories here than in HAMi's 2.10 chart. Mirror what `cdk8s-hami images` lists.",
  );
}
