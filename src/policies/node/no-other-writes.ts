import { Check, Policy, Requests } from '../admission-policy';
import { Cel, listOf } from '../cel';
import { RESOURCE, THIS_REQUEST } from './agent';
import { NEVER_ALLOWED } from './changes';

/** Requests that have a better remedy than NEVER_ALLOWED: named resources and operations, or whole API groups. */
export interface Explained {
  readonly requests: Requests;
  readonly remedy: string;
}

/** Denies every `guarded` request that is not `allowed`. Exactly one check fails, so a warning too has one remedy. */
export function noOtherWritesPolicy(
  guarded: readonly Requests[],
  allowed: readonly Requests[],
  explained: readonly Explained[],
): Policy {
  const isOneOf = ({ groups, resources, operations }: Requests): Cel =>
    resources.includes('*/*')
      ? `(request.resource.group in ${listOf(groups)})`
      : `(variables.resource in ${listOf(resources)} && request.operation in ${listOf(operations)})`;
  const check = (holds: Cel, remedy: string): Check => ({ holds, attempt: THIS_REQUEST, remedy });
  return {
    suffix: 'no-other-writes',
    requests: guarded,
    except: allowed.length > 0 ? allowed : undefined,
    variables: { resource: RESOURCE },
    checks: [
      ...explained.map(({ requests, remedy }) => check(`!${isOneOf(requests)}`, remedy)),
      check(explained.map(({ requests }) => isOneOf(requests)).join(' || '), NEVER_ALLOWED),
    ],
  };
}
