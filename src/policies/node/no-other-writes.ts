import { Check, Policy } from '../admission-policy';
import { Cel, listOf, quote } from '../cel';
import { THIS_REQUEST } from './agent';
import { NEVER_ALLOWED, RemedyFor } from './changes';
import { EVENT_GROUPS } from './own-events';

const RESOURCE = 'request.resource.resource';

/**
 * Denies every request on Nodes, pods, events and tokens that none of the `allowing` policies judges.
 * `pods/*` covers binding, eviction, exec and subresources yet to come; `bindings` is a second route to binding.
 */
export function noOtherWritesPolicy(allowing: readonly Policy[], remedyFor: RemedyFor): Policy {
  const except = allowing.flatMap((policy) => policy.requests);
  const isUpdateOf = (resource: string): Cel =>
    `${RESOURCE} == ${quote(resource)} && request.operation == 'UPDATE' && (!has(request.subResource) || request.subResource == 'status')`;
  const optIns = [
    { resource: 'nodes', prop: 'node', request: isUpdateOf('nodes') },
    { resource: 'pods', prop: 'pods', request: isUpdateOf('pods') },
    {
      resource: 'events',
      prop: 'events',
      request: `${RESOURCE} == 'events' && request.operation in ${listOf(['CREATE', 'UPDATE'])}`,
    },
  ].filter(({ resource }) => !except.some(({ resources }) => resources.includes(resource)));
  const cases = [
    ...optIns.map(({ prop, request }) => ({ request, remedy: remedyFor(prop) })),
    {
      request: `${RESOURCE} == 'serviceaccounts'`,
      remedy: 'A new token could name another node: mount a projected service account token instead.',
    },
  ];
  const deny = (request: Cel, remedy: string): Check => ({ holds: `!(${request})`, attempt: THIS_REQUEST, remedy });
  return {
    suffix: 'no-other-writes',
    requests: [
      {
        groups: [''],
        resources: ['nodes', 'nodes/*', 'pods', 'pods/*', 'bindings', 'serviceaccounts/token'],
        operations: ['*'],
      },
      { groups: EVENT_GROUPS, resources: ['events'], operations: ['*'] },
    ],
    except: except.length > 0 ? except : undefined,
    variables: { explained: cases.map(({ request }) => `(${request})`).join(' || ') },
    // Exactly one of these fails, so that a warning too carries one remedy.
    checks: [
      ...cases.map(({ request, remedy }) => deny(request, remedy)),
      { holds: 'variables.explained', attempt: THIS_REQUEST, remedy: NEVER_ALLOWED },
    ],
  };
}
