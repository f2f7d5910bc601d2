import { distance } from 'fastest-levenshtein';
import type { Field } from '../../../manifest/field';
import { formatSelector, labelSelector, Selector } from '../../../manifest/selector';
import type { Workload } from '../../../manifest/workload';
import type { CheckIndex } from '../../check-index';
import { podMaker } from '../../links/made-elsewhere';
import { selectPods } from '../../links/pods';
import type { Rule } from '../../rule';

export const networkPolicyPeer: Rule = {
  id: 'network-policy-peer',
  topic: 'Network',
  summary: 'A NetworkPolicy admits pods of its own namespace that are not there',
  why: 'Without a `namespaceSelector`, a peer stands for pods beside the policy. The pods that were meant stay shut out.',
  severities: {
    warning: "when such pods run in another namespace, or a pod's label is spelt almost alike",
    info: 'otherwise, since a client may be installed apart',
  },
  fix: "Make the `podSelector` agree with the labels of the peer's pod template. For a peer in another namespace, add a `namespaceSelector`.",
  *check(index) {
    for (const policy of index.all('NetworkPolicy')) {
      const peersOf = (direction: string, key: string): Field[] =>
        policy.get('spec', direction).items.flatMap((rule) => rule.get(key).items);
      const peers = [...peersOf('ingress', 'from'), ...peersOf('egress', 'to')];
      for (const peer of peers.filter((each) => !each.get('namespaceSelector').exists)) {
        const at = peer.get('podSelector');
        const selector = labelSelector(at);
        if (selector.length === 0 || selectPods(index, policy.namespace, selector).length > 0) continue;
        if (podMaker(index, policy.namespace, selector)) continue;
        const [abroad] = selectPods(index, undefined, selector);
        const near = abroad ?? misspeltPeer(index, policy.namespace, selector);
        yield {
          severity: near ? 'warning' : 'info',
          at,
          related: near?.template.get('metadata', 'labels'),
          message: `${policy} admits ${formatSelector(selector)}, which no pod in its namespace matches.${near ? ` The nearest is ${near}.` : ''}`,
        };
      }
    }
  },
};

/** A pod that would match, but for a slip in one value. Another component of the same app is not one. */
function misspeltPeer(index: CheckIndex, namespace: string | undefined, selector: Selector): Workload | undefined {
  return selector
    .map(({ key, values: [wanted] }) => {
      const loosened = selector.map((each) => (each.key === key ? { key, operator: 'Exists', values: [] } : each));
      return selectPods(index, namespace, loosened).find(
        ({ labels }) => wanted && wanted.length > 5 && distance(labels.get(key) ?? '', wanted) <= 2,
      );
    })
    .find(Boolean);
}
