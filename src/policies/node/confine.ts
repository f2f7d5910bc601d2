import { Construct } from 'constructs';
import { unique } from '../../util/data';
import { addPolicy, Policy, Requests } from '../admission-policy';
import { PolicyProps, ServiceAccountName } from '../types';
import { isTheAgent, withOwnNode } from './agent';
import { RemedyFor } from './changes';
import { Explained, noOtherWritesPolicy } from './no-other-writes';
import { customResourceWrites, ownCustomResourcePolicy } from './own-custom-resources';
import { EVENT_WRITES, ownEventsPolicy } from './own-events';
import { NODE_UPDATES, ownNodePolicy } from './own-node';
import { ownPodsPolicy, POD_UPDATES } from './own-pods';
import { ALL_WORKLOADS, ownWorkloadsPolicy, WORKLOAD_WRITES } from './own-workloads';
import { NodeAgentWrites } from './writes';

/** Requests that a prop opens to the agent. */
export interface Opening {
  readonly prop: string;
  readonly requests: Requests;
  /** The policy that checks them, or the API server if it does so itself. Without either, they are denied. */
  readonly judge: Policy | 'server' | undefined;
}

/** A part of the API in which the agent may make only the requests that its props open. */
export interface Area {
  readonly guarded: readonly Requests[];
  readonly openings: readonly Opening[];
}

interface ConfineProps extends Omit<PolicyProps, 'kubeVersion'>, NodeAgentWrites {
  readonly serviceAccount: ServiceAccountName;
  readonly remedy?: string;
}

/** `pods/*` covers binding, eviction, exec and subresources yet to come. `bindings` is a second route to binding. */
export const NODES_AND_PODS: Requests = {
  groups: [''],
  resources: ['nodes', 'nodes/*', 'pods', 'pods/*', 'bindings', 'serviceaccounts/token'],
  operations: ['*'],
};
const GUARDED: readonly Requests[] = [NODES_AND_PODS, { ...EVENT_WRITES, operations: ['*'] }];

const TOKEN_REQUESTS: Explained = {
  requests: { groups: [''], resources: ['serviceaccounts/token'], operations: ['CREATE'] },
  remedy: 'A new token could name another node: mount a projected service account token instead.',
};

const NO_AREA: Area = { guarded: [], openings: [] };

/** Adds the policies that confine an agent. */
export function confine(scope: Construct, props: ConfineProps, more = NO_AREA): void {
  const { workloads, serviceAccount, remedy } = props;
  const remedyFor = (prop: string): string => remedy ?? `If it needs this, allow it in the ${prop} prop of its policy.`;
  const [guarded, openings] = [[...more.guarded], [...more.openings]];
  if (workloads !== undefined) {
    const limits = typeof workloads === 'object' ? workloads : {};
    const judge = workloads ? ownWorkloadsPolicy(limits, serviceAccount, remedyFor) : undefined;
    guarded.unshift(...ALL_WORKLOADS);
    openings.push({ prop: 'workloads', requests: WORKLOAD_WRITES, judge });
  }
  for (const policy of agentPolicies(props, remedyFor, { guarded, openings })) {
    addPolicy(scope, props, policy, isTheAgent(serviceAccount));
  }
}

/** The writes whose policies do not depend on the agent's ServiceAccount. */
export type CommonWrites = Omit<NodeAgentWrites, 'workloads'>;

/** A policy for each opening in use, and one that denies the rest. A request meets only one of them. */
export function agentPolicies(writes: CommonWrites, remedyFor: RemedyFor, more = NO_AREA): Policy[] {
  const { node, pods, events, customResources = [] } = writes;
  const eventNamespaces = typeof events === 'object' ? events.namespaces : [];
  const openings: Opening[] = [
    { prop: 'node', requests: NODE_UPDATES, judge: node && ownNodePolicy(node, remedyFor) },
    { prop: 'pods', requests: POD_UPDATES, judge: pods && ownPodsPolicy(pods, remedyFor) },
    { prop: 'events', requests: EVENT_WRITES, judge: events ? ownEventsPolicy(eventNamespaces) : undefined },
    ...customResources.map((each) => ({
      prop: 'customResources',
      requests: customResourceWrites(each),
      judge: ownCustomResourcePolicy(each),
    })),
    ...more.openings,
  ];
  const customGroups = unique(customResources.map(({ group }) => group)).map((group): Requests => ({
    groups: [group],
    resources: ['*/*'],
    operations: ['*'],
  }));
  const open = openings.filter(({ judge }) => judge !== undefined);
  const closed = openings.filter(({ judge }) => judge === undefined);
  const rest = noOtherWritesPolicy(
    [...GUARDED, ...customGroups, ...more.guarded],
    open.map(({ requests }) => requests),
    [
      ...closed.map(({ prop, requests }) => ({ requests, remedy: remedyFor(prop) })),
      ...customGroups.map((requests) => ({ requests, remedy: remedyFor('customResources') })),
      TOKEN_REQUESTS,
    ],
  );
  return [...open.map(({ judge }) => judge), rest].filter((policy) => typeof policy === 'object').map(withOwnNode);
}
