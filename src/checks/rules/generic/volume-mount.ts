import { volumeOf } from '../../../manifest/volumes';
import { workloadsOf } from '../../../manifest/workload';
import { brokenLink } from '../../links/faults';
import { fileAt } from '../../links/files';
import type { Rule } from '../../rule';

export const volumeMount: Rule = {
  id: 'volume-mount',
  topic: 'Pods',
  summary: 'A mount names no volume, or its `subPath` names no key',
  why: 'For a `subPath` that is not there, the kubelet mounts an empty directory where the program expects a file.',
  severities: { error: 'for a missing volume, and for a part of HAMi', warning: "for another workload's `subPath`" },
  fix: 'Name a volume of the pod, and a key of its ConfigMap or Secret.',
  *check(index) {
    for (const workload of workloadsOf(index)) {
      const claims = workload.resource
        .get('spec', 'volumeClaimTemplates')
        .items.map((claim) => claim.get('metadata', 'name').text);
      for (const container of workload.containers) {
        for (const mount of container.field.get('volumeMounts').items) {
          const [name, subPath, path] = [mount.get('name'), mount.get('subPath'), mount.get('mountPath').text];
          if (!volumeOf(workload, mount) && !claims.includes(name.text)) {
            const message = `Container ${container.name} mounts the volume "${name.text ?? ''}", which ${workload} does not have.`;
            yield { severity: 'error', at: name, related: workload.spec.get('volumes'), message };
          }
          const file = subPath.text && path ? fileAt(index, container, path) : undefined;
          if (file?.state !== 'absent' || file.source.isOptional) continue;
          const message = `Container ${container.name} mounts the subPath "${subPath.text}", but ${file.holds}.`;
          yield {
            severity: brokenLink(index.programs.ownsWorkload(index, workload)),
            at: subPath,
            related: file.source.at,
            message,
          };
        }
      }
    }
  },
};
