// Pieces of Kubernetes objects, as the plain JSON that a values file or a manifest holds.
import type * as k8s from '../../imports/k8s';

/** A generated type with plain strings for its enums, and nothing mutable. */
export type Plain<T> = T extends string ? `${T}` : T extends object ? { readonly [Key in keyof T]: Plain<T[Key]> } : T;

export type Affinity = Plain<k8s.Affinity>;
export type SecurityContext = Plain<Omit<k8s.SecurityContext, 'windowsOptions'>>;
export type Toleration = Plain<k8s.Toleration>;

export type TopologySpreadConstraint = Plain<k8s.TopologySpreadConstraint>;

export type StringMap = Readonly<Record<string, string>>;

export interface Resources {
  readonly requests?: Readonly<Record<string, string | number>>;
  readonly limits?: Readonly<Record<string, string | number>>;
}

export interface KeyReference {
  readonly name: string;
  readonly key: string;
  readonly optional?: boolean;
}

export interface EnvVar {
  readonly name: string;
  readonly value?: string;
  readonly valueFrom?: {
    readonly configMapKeyRef?: KeyReference;
    readonly secretKeyRef?: KeyReference;
    readonly fieldRef?: { readonly fieldPath: string; readonly apiVersion?: string };
    readonly resourceFieldRef?: {
      readonly resource: string;
      readonly containerName?: string;
      readonly divisor?: string | number;
    };
  };
}

export interface LabelRequirement {
  readonly key: string;
  readonly operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
  readonly values?: readonly string[];
}

export interface LabelSelector {
  readonly matchLabels?: StringMap;
  readonly matchExpressions?: readonly LabelRequirement[];
}

export interface NetworkPeer {
  readonly ipBlock?: { readonly cidr: string; readonly except?: readonly string[] };
  readonly namespaceSelector?: LabelSelector;
  readonly podSelector?: LabelSelector;
}

export interface UpdateStrategy<Type extends string> {
  readonly type?: 'RollingUpdate' | Type;
  readonly rollingUpdate?: { readonly maxUnavailable?: number | string; readonly maxSurge?: number | string };
}
