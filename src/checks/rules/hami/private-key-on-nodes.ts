import { NamespacedMap } from '../../../manifest/namespaced-map';
import { formatRef } from '../../../manifest/resource';
import { sourcesOf } from '../../../manifest/volumes';
import { containersOf, runsHami } from '../../hami/components';
import { certgenKey } from '../../links/certgen';
import { fileAt } from '../../links/files';
import { daemonSetsIn } from '../../links/pods';
import { supplyOf } from '../../links/supplies';
import type { Rule } from '../../rule';

export const privateKeyOnNodes: Rule = {
  id: 'private-key-on-nodes',
  topic: 'TLS',
  summary: "A private key is mounted on every node that runs HAMi's agent",
  why: 'Whoever takes one GPU node can then pose as the webhook, which may rewrite any pod. The agent needs only the CA.',
  severities: { warning: "for any key in HAMi's agents, and for the extender's key in any DaemonSet" },
  fix: 'List only the CA key under `items` in the volume.',
  *check(index) {
    const served = new NamespacedMap<string>();
    for (const extender of containersOf(index, 'extender')) {
      const path = extender.flag('key_file')?.value;
      const file = path ? fileAt(index, extender, path) : undefined;
      if (file?.state === 'key') served.add(file.source.namespace, file.source.name, file.key);
    }
    for (const agent of daemonSetsIn(index)) {
      for (const entry of agent.containers.flatMap(({ field }) => field.get('env').items)) {
        const at = entry.get('valueFrom', 'secretKeyRef');
        const [name = '', key = ''] = [at.get('name').text, at.get('key').text];
        if (!served.get(agent.namespace, name).includes(key)) continue;
        const secret = { kind: 'Secret', name, namespace: agent.namespace };
        yield {
          severity: 'warning',
          at,
          related: supplyOf(index, secret)?.at,
          message: `${agent} puts the private key "${key}" of ${formatRef(secret)} in a variable on each of its nodes.`,
          remedy: 'Remove the variable.',
        };
      }
      const secrets = agent.spec
        .get('volumes')
        .items.flatMap(sourcesOf)
        .filter(({ kind }) => kind === 'Secret');
      for (const source of secrets) {
        const supply = supplyOf(index, source);
        const own = runsHami(agent) ? [supply?.certgen ? certgenKey(supply.certgen, 'key') : 'tls.key'] : [];
        const servedKeys = served.get(source.namespace, source.name);
        const mounted =
          source.items.length > 0 ? source.items.map((item) => item.get('key').text) : (supply?.keys ?? servedKeys);
        const key = [...servedKeys, ...own].find((each) => mounted.includes(each));
        if (key === undefined) continue;
        const message = `${agent} mounts the private key "${key}" of ${formatRef(source)} on each of its nodes.`;
        yield { severity: 'warning', at: source.at, related: supply?.at, message };
      }
    }
  },
};
