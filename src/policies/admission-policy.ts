import { Construct } from 'constructs';
import {
  IoK8SApiAdmissionregistrationV1NamedRuleWithOperationsOperations as Operation,
  IoK8SApiAdmissionregistrationV1ValidatingAdmissionPolicyBindingSpecValidationActions as Action,
  IoK8SApiAdmissionregistrationV1ValidatingAdmissionPolicySpecFailurePolicy as FailurePolicy,
  KubeValidatingAdmissionPolicy,
  KubeValidatingAdmissionPolicyBinding,
  LabelSelector as KubeLabelSelector,
  NamedRuleWithOperations,
} from '../../imports/k8s';
import { ManifestObject } from '../kube/objects';
import type { LabelSelector } from '../settings/kubernetes-types';
import { memoize } from '../util/maps';
import { Cel, quote, text } from './cel';
import { PolicyMode, PolicyProps } from './types';

/** Some requests, in every version of their API, so that a policy cannot go stale. */
export interface Requests {
  readonly groups: readonly string[];
  readonly resources: readonly string[];
  readonly operations: readonly `${Operation}`[];
}

/** One thing that must hold. A denial reads "WHO may not ATTEMPT. REMEDY". */
export interface Check {
  readonly variables?: Readonly<Record<string, Cel>>;
  readonly holds: Cel;
  readonly attempt: Cel;
  readonly remedy: string;
}

export interface Policy {
  /** Ends the name of the policy and of its binding. */
  readonly suffix: string;
  readonly requests: readonly Requests[];
  readonly except?: readonly Requests[];
  /** Every namespace by default. */
  readonly namespaceSelector?: LabelSelector;
  /** Named conditions, all of which a request must meet to be checked at all. */
  readonly conditions?: Readonly<Record<string, Cel>>;
  readonly variables?: Readonly<Record<string, Cel>>;
  /** The requester, as denials name them. The user name by default. */
  readonly who?: Cel;
  /** A denial reports the first of these that fails. */
  readonly checks: readonly Check[];
}

const ACTIONS: Record<PolicyMode, Action> = { deny: Action.DENY, warn: Action.WARN, audit: Action.AUDIT };

/** Adds a ValidatingAdmissionPolicy and the binding that puts it in force. */
export function addPolicy(
  scope: Construct,
  props: Omit<PolicyProps, 'kubeVersion'>,
  policy: Policy,
  conditions = policy.conditions,
): void {
  const { suffix, requests, except } = policy;
  const metadata = { name: `${props.name}-${suffix}`, labels: props.labels };
  const spec = {
    failurePolicy: FailurePolicy.FAIL,
    matchConstraints: {
      resourceRules: requests.map(toRule),
      excludeResourceRules: except?.map(toRule),
      namespaceSelector: policy.namespaceSelector as KubeLabelSelector | undefined,
    },
    matchConditions: conditions && named(conditions),
    ...expressionsOf(policy),
  };
  const binding = { policyName: metadata.name, validationActions: [ACTIONS[props.mode ?? 'deny']] };
  new ManifestObject(scope, suffix, KubeValidatingAdmissionPolicy.manifest({ metadata, spec }));
  new ManifestObject(
    scope,
    `${suffix}-binding`,
    KubeValidatingAdmissionPolicyBinding.manifest({ metadata, spec: binding }),
  );
}

/** The clusters of a fleet share most of their policies, and differ only in the conditions. */
const expressionsOf = memoize((policy: Policy) => {
  const { checks, who = 'request.userInfo.username' } = policy;
  const variables = [policy, ...checks].flatMap((part) => named(part.variables ?? {}));
  return {
    variables: variables.length > 0 ? variables : undefined,
    validations: checks.map(({ holds, attempt, remedy }) => ({
      expression: holds,
      messageExpression: text`${who} may not ${attempt}${quote(`. ${remedy}`)}`,
      reason: 'Forbidden',
    })),
  };
});

/** Holds when a list of offenders, kept in the named variable, is empty. A denial names the first of them. */
export function noneOf(variable: string, offenders: Cel, attempt: (first: Cel) => Cel, remedy: string): Check {
  return {
    variables: { [variable]: offenders },
    holds: `size(variables.${variable}) == 0`,
    attempt: attempt(`variables.${variable}[0]`),
    remedy,
  };
}

function named(expressions: Readonly<Record<string, Cel>>): { name: string; expression: Cel }[] {
  return Object.entries(expressions).map(([name, expression]) => ({ name, expression }));
}

function toRule({ groups, resources, operations }: Requests): NamedRuleWithOperations {
  return {
    apiGroups: [...groups],
    apiVersions: ['*'],
    operations: [...operations] as Operation[],
    resources: [...resources],
  };
}
