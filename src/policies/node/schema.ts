import * as z from 'zod/mini';
import { DNS_LABEL, DNS_NAME, KEY } from '../../manifest/syntax';
import { dnsLabel, dnsName, expecting, labelKey, labelValue, matching, mode, NAMED_PROPS } from '../validate';
import { isReservedLabel } from './kubelet-labels';
import { customResourceSuffix } from './own-custom-resources';
import { NodeAgentWrites } from './writes';

const keyOrPrefix = matching(
  `${KEY}|${DNS_NAME}/([A-Za-z0-9][-\\w.]*)?\\*`,
  'a key such as "example.com/name", or a prefix with its whole domain such as "example.com/*"',
  317,
);

const nodeLabel = keyOrPrefix.check(
  z.refine((key) => !isReservedLabel(key), {
    error: ({ input }) =>
      `is "${input}", which reaches labels that Kubernetes keeps even from a kubelet, so that scheduling can trust them. ` +
      'Use a domain of your own, or have an administrator set the label.',
  }),
);

const ALLOW_LISTS = expecting('what it may change, such as { annotations: ["example.com/*"] }');
const allowList = z.optional(z.array(keyOrPrefix));

const FIELD = '[A-Za-z_][-\\w]*(\\.[A-Za-z_][-\\w]*)*';

const customResource = z
  .strictObject({
    group: matching(
      `(?!(events|resource)\\.k8s\\.io$)${DNS_LABEL}\\.${DNS_NAME}`,
      'a group such as "example.com"',
      253,
    ),
    resource: dnsLabel,
    name: z.optional(matching('[-.a-z0-9]*\\{node\\}[-.a-z0-9]*', 'a name with "{node}" in it')),
    label: z.optional(labelKey),
    field: z.optional(matching(`${FIELD}(\\[\\]\\.${FIELD})?`, 'a path such as "spec.nodeName"')),
  })
  .check(z.refine(({ name, label, field }) => name || label || field, 'has no tie. Give a name, label or field.'));

export const POLICY_NAMES_FIT = z.refine<NodeAgentWrites & { name: string }>(
  ({ name, customResources = [] }) =>
    customResources.every((each) => `${name}-${customResourceSuffix(each)}`.length <= 253),
  { path: ['name'], error: 'is too long for the policies of customResources. Shorten it.' },
);

export const NODE_AGENT_PROPS = {
  ...NAMED_PROPS,
  labels: z.optional(
    z.record(
      labelKey,
      labelValue,
      expecting('a map of labels for the generated objects. Those that the agent may set go in node.labels'),
    ),
  ),
  mode,
  node: z.optional(
    z.strictObject(
      {
        annotations: allowList,
        labels: z.optional(z.array(nodeLabel)),
        statusResources: allowList,
        conditions: allowList,
        removeTaints: allowList,
      },
      ALLOW_LISTS,
    ),
  ),
  pods: z.optional(
    z.strictObject({ annotations: allowList, conditions: allowList, ownLabels: allowList }, ALLOW_LISTS),
  ),
  events: z.optional(
    z.union([z.boolean(), z.strictObject({ namespaces: z.array(dnsLabel) })], 'is not valid. Give true, false or { namespaces }.'),
  ),
  customResources: z.optional(z.array(customResource)),
  workloads: z.optional(
    z.union([z.boolean(), z.strictObject({ labels: allowList, secrets: z.optional(z.array(dnsName())) })]),
  ),
};
