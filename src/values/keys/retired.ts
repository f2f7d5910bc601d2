import { isDeepStrictEqual } from 'node:util';
import { isRecord, Json } from '../../util/data';
import type { Keys, RetiredKey } from './key';

function isBlank(value: Json): boolean {
  return !value || value === 'false' || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** `oldDefaults` are in files that began as a copy of the chart's own. */
function retired(why: string, ...oldDefaults: Json[]): RetiredKey {
  return {
    retired: why,
    asksForNothing: (value) => isBlank(value) || oldDefaults.some((old) => isDeepStrictEqual(old, value)),
  };
}

/** A section that asks for something only if it is enabled. */
function retiredSection(why: string): RetiredKey {
  return { retired: why, asksForNothing: (value) => isBlank(isRecord(value) ? (value['enabled'] ?? null) : value) };
}

const NODE_SELECTOR = 'HAMi does not read it. Use scheduler.nodeLabelSelector.';
const DRA =
  "It is for HAMi 2.9's DRA subchart, hami-dra, which is not generated. Install HAMi-DRA's own chart in place of this.";
const ILUVATAR = 'Each Iluvatar chip has its own names now. Use devices.iluvatar.configs.';
const ASCEND = "HAMi's chart never read it. To generate Ascend's device plugin, use devices.ascend.plugin.";

export const RETIRED_KEYS: Keys<RetiredKey> = {
  enabled: {
    retired: 'It is the switch of an umbrella chart. To install nothing, do not synthesise this file.',
    asksForNothing: (value) => value !== false && value !== 'false',
  },
  'podSecurityPolicy.enabled': retired(
    'Kubernetes 1.25 removed PodSecurityPolicy. Use createNamespace for Pod Security labels.',
  ),
  'global.managedNodeSelectorEnable': { ...retired(NODE_SELECTOR), isHarmless: true },
  'global.managedNodeSelector': { retired: NODE_SELECTOR, asksForNothing: () => true },
  dra: retiredSection(DRA),
  'hami-dra': retiredSection(DRA),
  'devices.remotegpu': retiredSection('Remote GPUs are not supported. Use the chart of HAMi for them.'),
  iluvatarResourceName: retired(ILUVATAR, 'iluvatar.ai/vgpu'),
  iluvatarResourceMem: retired(ILUVATAR, 'iluvatar.ai/vcuda-memory'),
  iluvatarResourceCore: retired(ILUVATAR, 'iluvatar.ai/vcuda-core'),
  'devices.ascend.image': retired(ASCEND),
  'devices.ascend.imagePullPolicy': retired(ASCEND, 'IfNotPresent'),
  'devices.ascend.extraArgs': retired(ASCEND),
  'devices.ascend.nodeSelector': retired(ASCEND, { ascend: 'on' }, { ascend: true }),
  'devices.ascend.tolerations': retired(ASCEND),
  'devices.ascend.enpu': retired('It is a mode now. Set devices.ascend.hamiVnpuMode to enpu.'),
  'scheduler.kubeScheduler.extraArgs': {
    retired: 'It was for Kubernetes before 1.22. Use scheduler.kubeScheduler.extraNewArgs.',
    asksForNothing: (value) =>
      [value ?? []].flat().every((arg) => /^(--policy-config-file=|--leader-elect=|-v=4$)/.test(String(arg))),
  },
};
