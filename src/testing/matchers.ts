import type { CheckOptions } from '../checks/options';
import { formatFindings } from '../checks/report/text';
import { checkManifests } from '../checks/run';
import { Manifests, MatchResult, objectsOf } from './manifests';
import { AccountReference, RequestScope, toAllow } from './to-allow';

export interface ConsistencyOptions extends CheckOptions {
  /**
   * Whether warnings fail too.
   * @default false
   */
  readonly strict?: boolean;
}

export interface HamiMatchers<Result> {
  /** The objects give no error in the consistency checks. */
  toBeConsistent(options?: ConsistencyOptions): Result;
  /**
   * The objects' RBAC lets the account do this. `resource` is a plural with its group: `nodes`, `pods/binding`,
   * `leases.coordination.k8s.io`. Admission policies are not taken into account.
   */
  toAllow(account: AccountReference, verb: string, resource: string, scope?: RequestScope): Result;
}

function toBeConsistent(manifests: Manifests, { strict = false, ...options }: ConsistencyOptions = {}): MatchResult {
  const failing = checkManifests(objectsOf(manifests), options).filter(
    ({ severity }) => severity === 'error' || (strict && severity === 'warning'),
  );
  return {
    pass: failing.length === 0,
    message: () =>
      failing.length === 0
        ? `Expected the checks to find ${strict ? 'an error or a warning' : 'an error'}, but the objects are consistent.`
        : `Expected consistent objects, but:\n\n${formatFindings(failing, { colour: false })}`,
  };
}

/** For `expect.extend(matchers)`. */
export const matchers = { toBeConsistent, toAllow };
