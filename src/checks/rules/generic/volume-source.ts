import { formatRef, isSameObject } from '../../../manifest/resource';
import { sourcesOf } from '../../../manifest/volumes';
import { workloadsOf } from '../../../manifest/workload';
import { brokenLink, OR_DECLARE } from '../../links/faults';
import { objectMaker, unlessMade } from '../../links/made-elsewhere';
import { supplyOf } from '../../links/supplies';
import type { Rule } from '../../rule';

export const volumeSource: Rule = {
  id: 'volume-source',
  topic: 'Pods',
  summary: 'A volume refers to a ConfigMap, Secret or key that nothing supplies',
  why: 'The pod stays in ContainerCreating, and only its events say why.',
  severities: {
    error: 'for a part of HAMi',
    warning: 'for any other workload',
    info: 'when another workload is given the name, and may create the object',
  },
  fix: `Add the object or the key, or correct the name. ${OR_DECLARE}`,
  *check(index) {
    for (const workload of workloadsOf(index)) {
      const severity = brokenLink(index.programs.ownsWorkload(index, workload));
      const served = index.programs.servedSecret(index, workload);
      for (const source of workload.spec
        .get('volumes')
        .items.flatMap(sourcesOf)
        .filter(({ isOptional }) => !isOptional)) {
        const supply = supplyOf(index, source);
        if (!supply && !(served && isSameObject(served, source))) {
          const message = `${workload} mounts ${formatRef(source)}, which nothing among the objects supplies.`;
          yield unlessMade({ severity, at: source.at, message }, objectMaker(index, source, workload));
        }
        for (const at of source.items
          .map((item) => item.get('key'))
          .filter(({ text }) => text && supply?.keys?.includes(text) === false)) {
          yield {
            severity,
            at,
            related: supply?.at,
            message: `${workload} mounts the key "${at.text}" of ${formatRef(source)}, which has only ${supply?.keys?.join(', ')}.`,
          };
        }
      }
    }
  },
};
