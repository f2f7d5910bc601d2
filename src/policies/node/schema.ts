import * as z from 'zod/mini';
import { DNS_NAME, KEY, whole } from '../../manifest/syntax';
import { Refuse, rule } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { Fields } from '../../settings/schemas';
import { NamedProps } from '../types';
import { isReservedLabel } from './kubelet-labels';
import { customResourceSuffix } from './own-custom-resources';
import type * as Writes from './writes';

const KEY_OR_PREFIX = new RegExp(whole(`${KEY}|${DNS_NAME}/([A-Za-z0-9][-\\w.]*)?\\*`));
const FIELD = '[A-Za-z_][-\\w]*(\\.[A-Za-z_][-\\w]*)*';
/** Other props open these groups, and a request must meet one policy only. */
const GROUPS_WITH_PROPS = ['events.k8s.io', 'resource.k8s.io'];

const keyOrPrefix = is.text(
  (key) => key.length <= 317 && KEY_OR_PREFIX.test(key),
  'a key such as "example.com/name", or a prefix with its whole domain such as "example.com/*"',
);
const allowList = z.array(keyOrPrefix);

const nodeLabel = rule(
  keyOrPrefix,
  (key) => !isReservedLabel(key),
  'This reaches labels that Kubernetes keeps even from a kubelet, so that scheduling can trust them. ' +
    'Use a domain of your own, or have an administrator set the label.',
);

const customResource = rule(
  is.object<Writes.NodeCustomResource>(
    {
      group: is.text(
        (group) => is.isSubdomain(group) && group.includes('.') && !GROUPS_WITH_PROPS.includes(group),
        `an API group such as "example.com", other than ${GROUPS_WITH_PROPS.join(' and ')}`,
      ),
      resource: is.dnsLabel,
      name: is.text(
        /^[-.a-z0-9]*\{node\}[-.a-z0-9]*$/,
        'a name with "{node}" in it once, such as "features-for-{node}"',
      ),
      label: is.labelKey,
      field: is.text(
        new RegExp(whole(`${FIELD}(\\[\\]\\.${FIELD})?`)),
        'a path such as "spec.nodeName" or "status.nodes[].name"',
      ),
    },
    ['group', 'resource'],
  ),
  ({ name, label, field }) => Boolean(name ?? label ?? field),
  'Nothing ties this resource to a node. Give a name, a label or a field.',
);

export const agentFields: Fields<Writes.NodeAgentWrites & Pick<NamedProps, 'labels'>> = {
  labels: z.record(
    is.labelKey,
    is.labelValue,
    is.expecting('a map of labels for the generated objects. Those that the agent may set go in node.labels'),
  ),
  node: is.object<Writes.OwnNodeWrites>({
    annotations: allowList,
    labels: z.array(nodeLabel),
    statusResources: allowList,
    conditions: allowList,
    removeTaints: allowList,
  }),
  pods: is.object<Writes.OwnPodWrites>({ annotations: allowList, conditions: allowList, ownLabels: allowList }),
  events: z.union(
    [is.boolean, is.object<Writes.OwnEventWrites>({ namespaces: z.array(is.dnsLabel) }, ['namespaces'])],
    'true, false or { namespaces }',
  ),
  customResources: z.array(customResource),
  workloads: z.union(
    [is.boolean, is.object<Writes.OwnWorkloadWrites>({ labels: allowList, secrets: z.array(is.objectName) })],
    'true, false or { labels, secrets }',
  ),
};

/** Each custom resource gets a policy that is named after it. */
export function checkCustomResources(
  { name, customResources = [] }: Writes.NodeAgentWrites & NamedProps,
  refuse: Refuse,
): void {
  customResources.map(customResourceSuffix).forEach((suffix, index, all) => {
    const path = ['customResources', index];
    if (all.indexOf(suffix) < index) refuse(path, 'This resource is listed twice. Put all of its ties in one entry.');
    if (`${name}-${suffix}`.length > 253) {
      refuse(path, "Its policy's name would have more than 253 characters. Shorten the construct's name prop.");
    }
  });
}
