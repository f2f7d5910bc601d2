/** What a policy does with a write that breaks it: reject it, warn the client, or only note it in the audit log. */
export type PolicyMode = 'deny' | 'warn' | 'audit';

/** A service account, by name. */
export interface ServiceAccountName {
  /** The account's name. */
  readonly name: string;
  /** The account's namespace. */
  readonly namespace: string;
}

/** A user, group or service account, as in a RoleBinding. */
export interface PlainSubject {
  /** What the name refers to. */
  readonly kind: 'User' | 'Group' | 'ServiceAccount';
  /** The subject's name. */
  readonly name: string;
  /**
   * Required for a ServiceAccount, and refused for the other kinds.
   * @default - none
   */
  readonly namespace?: string;
}

/** A ServiceAccount, User or Group of any version of cdk8s-plus. */
export interface SubjectProvider {
  /** Describes the subject. */
  toSubjectConfiguration(): { readonly kind: string; readonly name: string; readonly namespace?: string };
}

export type Subject = PlainSubject | SubjectProvider;

/** What every construct of this family takes. */
export interface NamedProps {
  /** Starts the name of every object. Most are cluster-scoped, so it must be unique in the cluster. */
  readonly name: string;
  /**
   * Labels for every object.
   * @default - none
   */
  readonly labels?: Readonly<Record<string, string>>;
}

/** What every construct that emits admission policies takes. */
export interface PolicyProps extends NamedProps {
  /** The cluster's version, such as `1.34` or `v1.31.11-eks-56e63d8`. */
  readonly kubeVersion: string;
  /**
   * What happens to a write that breaks a policy.
   * @default 'deny'
   */
  readonly mode?: PolicyMode;
}
