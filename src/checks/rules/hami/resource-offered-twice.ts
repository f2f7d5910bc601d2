import type { Field } from '../../../manifest/field';
import { excludeEachOther, Selector } from '../../../manifest/selector';
import { append } from '../../../util/maps';
import type { CheckIndex } from '../../check-index';
import { componentOf, containersOf } from '../../hami/components';
import { configOf } from '../../hami/configs';
import type { Rule } from '../../rule';

const NVIDIA_GPU = 'nvidia.com/gpu';

interface Offer {
  readonly name?: string;
  readonly at: Field;
  /** It is offered on nodes that match any one of these. */
  readonly nodes: readonly Selector[];
}

export const resourceOfferedTwice: Rule = {
  id: 'resource-offered-twice',
  topic: 'HAMi',
  summary: 'Two device plugins, or a plugin and a DeviceClass, offer one resource name',
  why: "The kubelet keeps whichever plugin registered last, so a node's GPU count changes after a reboot. Beside a DeviceClass, one GPU can be booked twice.",
  severities: { warning: 'unless their node selectors exclude each other' },
  fix: 'Run one of them on each node, with selectors that exclude each other, or rename one resource.',
  *check(index) {
    const earlier = new Map<string | undefined, Offer[]>();
    const clashOf = ({ name, nodes }: Offer): Offer | undefined =>
      earlier
        .get(name)
        ?.find((other) => nodes.some((one) => other.nodes.some((another) => !excludeEachOther(one, another))));
    const plugins = pluginOffers(index);
    for (const [position, offer] of [...plugins, ...otherOffers(index)].entries()) {
      const other = offer.name === undefined ? undefined : clashOf(offer);
      if (other) {
        const message = `${offer.at.owner} and ${other.at.owner} both offer ${offer.name}, and may meet on a node.`;
        yield { severity: 'warning', at: offer.at, related: other.at, message };
      } else if (position < plugins.length) {
        append(earlier, offer.name, offer);
      }
    }
  },
};

function pluginOffers(index: CheckIndex): Offer[] {
  return containersOf(index, 'plugin', 'nvidia-plugin').map((plugin) => ({
    name:
      componentOf(plugin) === 'plugin' ? configOf(index, plugin)?.get('nvidia', 'resourceCountName').text : NVIDIA_GPU,
    at: plugin.workload.spec.get('nodeSelector'),
    nodes: plugin.workload.nodeSelectors,
  }));
}

/** DeviceClasses, and the plugin that NVIDIA's GPU Operator would start. Their nodes are unknown. */
function otherOffers(index: CheckIndex): Offer[] {
  const classes = index.all('DeviceClass').map((deviceClass) => deviceClass.get('spec', 'extendedResourceName'));
  const operators = index.resources
    .filter(({ group, kind }) => group === 'nvidia.com' && kind === 'ClusterPolicy')
    .map((policy) => policy.get('spec', 'devicePlugin', 'enabled'))
    .filter(({ value }) => value !== false);
  return [
    ...classes.map((at) => ({ name: at.text, at, nodes: [[]] })),
    ...operators.map((at) => ({ name: NVIDIA_GPU, at, nodes: [[]] })),
  ];
}
