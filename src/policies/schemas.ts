// The schemas that several constructs of this folder share.
import * as z from 'zod/mini';
import { HOW_TO_FIND_KUBE_VERSION, parseKubeVersion } from '../manifest/kube-version';
import { rule } from '../settings/kubernetes-schemas';
import * as is from '../settings/schemas';
import { Fields, Schema } from '../settings/schemas';
import { unique } from '../util/data';
import { NamedProps, PlainSubject, PolicyProps, ServiceAccountName, SubjectProvider } from './types';

/** PolicyProps once they are checked. */
export interface ValidPolicyProps extends Omit<PolicyProps, 'kubeVersion'> {
  /** The minor version. */
  readonly kubeVersion: number;
}

function nameOfAtMost(length: number, what: string): Schema<string> {
  const fits = (name: string): boolean => name.length <= length && is.isSubdomain(name);
  return is.text(fits, `${what} of at most ${length} lower-case letters, digits, "-" and "."`);
}

/** The name leaves room for a suffix within Kubernetes' 253 characters. */
export const namedFields: Fields<NamedProps> = { name: nameOfAtMost(220, 'a name'), labels: is.labels };

/** `needs` names what needs the minor version `since`, and ends in its verb: "adminAccess needs". */
export function policyFields(since: number, needs: string): Fields<ValidPolicyProps> {
  const minorOf = (version: string): number => parseKubeVersion(version)?.minor ?? 0;
  const version = rule(
    is.text((text) => minorOf(text) > 0, `a version in quotes, such as "1.34": ${HOW_TO_FIND_KUBE_VERSION}`),
    (text) => minorOf(text) >= since,
    `Is too old: ${needs} Kubernetes 1.${since} or later. Upgrade, or leave this construct out.`,
  );
  return {
    ...namedFields,
    kubeVersion: z.pipe(version, z.transform(minorOf)),
    mode: z.enum(['deny', 'warn', 'audit']),
  };
}

/** Half of a surrogate pair has no spelling in CEL. */
export const oneLine = is.text(
  (value) => value.length <= 1000 && /^.*\S.*$/.test(value) && !/\p{Cs}/u.test(value),
  'one line of at most 1000 whole characters',
);

export const driverName = nameOfAtMost(63, 'a driver name');
export const driverNames: Schema<readonly string[]> = z.pipe(
  z.union([driverName, is.nonEmptyList(driverName)], 'a driver name such as "gpu.example.com", or a list of them'),
  z.transform((names) => unique([names].flat())),
);

/** Turns a subject of cdk8s-plus into plain data, and leaves anything else as it is. */
function plain(value: unknown): unknown {
  if (typeof (value as Partial<SubjectProvider> | null)?.toSubjectConfiguration !== 'function') return value;
  const { kind, name, namespace } = (value as SubjectProvider).toSubjectConfiguration();
  return { kind, name, namespace };
}

export const serviceAccount: Schema<ServiceAccountName> = z.pipe(
  is.shorthand(
    plain,
    z.strictObject(
      { kind: z.optional(z.literal('ServiceAccount')), name: is.objectName, namespace: is.dnsLabel },
      is.expecting('{ name, namespace }, or a ServiceAccount of cdk8s-plus'),
    ),
  ),
  z.transform(({ name, namespace }) => ({ name, namespace })),
);

export const subject: Schema<PlainSubject> = is.shorthand(
  plain,
  z.discriminatedUnion(
    'kind',
    [
      z.strictObject({ kind: z.literal('ServiceAccount'), name: is.objectName, namespace: is.dnsLabel }),
      z.strictObject({
        kind: z.enum(['User', 'Group']),
        name: oneLine,
        namespace: z.optional(z.undefined('none: only a ServiceAccount has a namespace')),
      }),
    ],
    '{ kind, name } with the kind "User", "Group" or "ServiceAccount", or a subject of cdk8s-plus',
  ),
);
