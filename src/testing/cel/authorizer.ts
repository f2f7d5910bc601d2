// Kubernetes' `authorizer`, for resources.
import { CelFunc, CelMap, celMethod, CelScalar } from '@bufbuild/cel';
import { MAP, OpaqueType } from './values';

const { BOOL, DYN, STRING } = CelScalar;

/** What an expression has said so far of the access that it asks about. */
export interface Question {
  /** Absent for the requester. */
  readonly serviceAccount?: { readonly namespace: string; readonly name: string };
  readonly group?: string;
  readonly resource?: string;
  readonly subresource?: string;
  readonly namespace?: string;
  readonly name?: string;
}
export type Authorize = (question: Question, verb: string) => boolean;

const CHECK = new OpaqueType<{ readonly authorize: Authorize; readonly question: Question }>('an authorizer');
const DECISION = new OpaqueType<boolean>("an authorizer's decision");

export function authorizer(authorize: Authorize, question: Question = {}): CelMap {
  return CHECK.wrap({ authorize, question });
}

function narrowed(check: CelMap, more: Question): CelMap {
  const { authorize, question } = CHECK.unwrap(check);
  return authorizer(authorize, { ...question, ...more });
}

export const AUTHORIZER: CelFunc[] = [
  ...(['group', 'resource', 'subresource', 'namespace', 'name'] as const).map((field) =>
    celMethod(field, MAP, [STRING], DYN, function (value) {
      return narrowed(this, { [field]: value });
    }),
  ),
  celMethod('serviceAccount', MAP, [STRING, STRING], DYN, function (namespace, name) {
    return narrowed(this, { serviceAccount: { namespace, name } });
  }),
  celMethod('check', MAP, [STRING], DYN, function (verb) {
    const { authorize, question } = CHECK.unwrap(this);
    return DECISION.wrap(authorize(question, verb));
  }),
  celMethod('allowed', MAP, [], BOOL, function () {
    return DECISION.unwrap(this);
  }),
];
