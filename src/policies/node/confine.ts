import { Construct } from 'constructs';
import { addPolicy, Policy, Requests } from '../admission-policy';
import type { NodeAgentPolicyProps } from '../node-agent-policy';
import { ServiceAccountName } from '../types';
import { forAgent } from './agent';
import { Explained, noOtherWritesPolicy } from './no-other-writes';
import { EVENT_WRITES, ownEventsPolicy } from './own-events';
import { NODE_UPDATES, ownNodePolicy } from './own-node';
import { ownPodsPolicy, POD_UPDATES } from './own-pods';

/** Requests that a prop opens to the agent. */
export interface Opening {
  readonly prop: string;
  readonly requests: Requests;
  /** What judges them once the prop is set. While it is unset, they are denied. */
  readonly judge: Policy | 'server' | undefined;
}

/** A part of the API that is closed to the agent, but for its openings. */
export interface Area {
  readonly guarded: readonly Requests[];
  readonly openings: readonly Opening[];
}

type ConfineProps = Omit<NodeAgentPolicyProps, 'kubeVersion'> & { readonly serviceAccount: ServiceAccountName };

/** `pods/*` covers binding, eviction, exec and subresources yet to come. `bindings` is a second route to binding. */
const GUARDED: readonly Requests[] = [
  {
    groups: [''],
    resources: ['nodes', 'nodes/*', 'pods', 'pods/*', 'bindings', 'serviceaccounts/token'],
    operations: ['*'],
  },
  { ...EVENT_WRITES, operations: ['*'] },
];

const TOKEN_REQUESTS: Explained = {
  requests: { groups: [''], resources: ['serviceaccounts/token'], operations: ['CREATE'] },
  remedy: 'A new token could name another node: mount a projected service account token instead.',
};

/** Adds a policy for each opening in use, and one that denies the rest. A request meets only one of them. */
export function confine(scope: Construct, props: ConfineProps, more: Area = { guarded: [], openings: [] }): void {
  const remedyFor = (prop: string): string =>
    props.remedy ?? `If it needs this, allow it in the ${prop} prop of its policy.`;
  const openings: Opening[] = [
    { prop: 'node', requests: NODE_UPDATES, judge: props.node && ownNodePolicy(props.node, remedyFor) },
    { prop: 'pods', requests: POD_UPDATES, judge: props.pods && ownPodsPolicy(props.pods, remedyFor) },
    { prop: 'events', requests: EVENT_WRITES, judge: props.events ? ownEventsPolicy() : undefined },
    ...more.openings,
  ];
  const open = openings.filter(({ judge }) => judge !== undefined);
  const closed = openings.filter(({ judge }) => judge === undefined);
  const rest = noOtherWritesPolicy(
    [...GUARDED, ...more.guarded],
    open.map(({ requests }) => requests),
    [...closed.map(({ prop, requests }) => ({ requests, remedy: remedyFor(prop) })), TOKEN_REQUESTS],
  );
  for (const policy of [...open.map(({ judge }) => judge), rest]) {
    if (typeof policy === 'object') addPolicy(scope, props, forAgent(props.serviceAccount, policy));
  }
}
