import { ObjectIndex } from '../../../../manifest/object-index';
import { amountOf } from '../../../../manifest/quantity';
import { memoize } from '../../../../util/maps';
import { defaultMeaningOf, isOfferedByOtherPlugins } from '../../../hami/workloads/devices';
import { applicationPodsOf, describeContainer } from '../../../hami/workloads/pods';
import { asksOf } from '../../../hami/workloads/requests';
import { explainUnknownResource } from '../../../hami/workloads/spelling';
import type { Rule } from '../../../rule';

const offeredByNodes = memoize(
  (index: ObjectIndex): ReadonlySet<string> =>
    new Set(
      index
        .all('Node')
        .flatMap((node) => node.get('status', 'allocatable').entries)
        .flatMap(([name, { value }]) => (amountOf(value) ? name : [])),
    ),
);

export const gpuResourceName: Rule = {
  id: 'gpu-resource-name',
  topic: 'Workloads',
  summary: 'A container asks for a resource that is misspelt, invented, renamed or switched off',
  why: 'Kubernetes accepts any resource name. No node offers this one, so the pod stays Pending with `Insufficient NAME`.',
  severities: { warning: 'always, since a device plugin that is not among the objects may offer the name' },
  fix: "Use the names in the install's device config.",
  *check(index, target) {
    for (const { workload, platform, requests } of applicationPodsOf(index, target)) {
      if (!platform.knowsNames) continue;
      for (const container of workload.containers) {
        for (const { name, at, amount } of asksOf(container)) {
          if (platform.meanings.has(name) || amount === 0 || offeredByNodes(index).has(name)) continue;
          // A vendor's own name is HAMi's business only beside a request that HAMi serves for the same device.
          const usualDevice = defaultMeaningOf(name)?.device.id;
          const isMixed = requests.some((each) => each.container === container && each.device.id === usualDevice);
          const unknown =
            isOfferedByOtherPlugins(name) && !isMixed ? undefined : explainUnknownResource(name, platform);
          if (!unknown) continue;
          const message = `${describeContainer(container)} asks for ${name}, ${unknown.but}.`;
          yield { severity: 'warning', at, related: platform.config, message, remedy: unknown.remedy };
        }
      }
    }
  },
};
