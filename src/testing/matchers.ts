import type { CheckOptions } from '../checks/options';
import { formatFindings } from '../checks/report/text';
import { checkManifests } from '../checks/run';
import type { AdmissionRequest } from './admission/request';
import { Manifests, MatchResult, objectsOf } from './manifests';
import type { AccountReference } from './references';
import { toAdmit, toDeny } from './to-admit';
import { RequestScope, toAllow } from './to-allow';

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
  /** None of the objects' ValidatingAdmissionPolicies denies the request. RBAC is not taken into account. */
  toAdmit(request: AdmissionRequest): Result;
  /** One of the objects' ValidatingAdmissionPolicies denies the request, with a message that holds or matches `message`. */
  toDeny(request: AdmissionRequest, message?: string | RegExp): Result;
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
export const matchers = { toBeConsistent, toAllow, toAdmit, toDeny };
