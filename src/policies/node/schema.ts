import * as z from 'zod/mini';
import { DNS_NAME, KEY } from '../../manifest/syntax';
import { expecting, labelKey, labelValue, matching, mode, NAMED_PROPS } from '../validate';
import { isReservedLabel } from './kubelet-labels';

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
      },
      ALLOW_LISTS,
    ),
  ),
  pods: z.optional(z.strictObject({ annotations: allowList, conditions: allowList }, ALLOW_LISTS)),
  events: z.optional(z.boolean()),
};
