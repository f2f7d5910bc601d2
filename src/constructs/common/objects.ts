import type { ApiObject, ApiObjectProps } from 'cdk8s';
import type { Construct } from 'constructs';
import { EXTERNAL_ANNOTATION } from '../../checks/external';
import { ManifestObject } from '../../kube/objects';
import type { Installation } from '../../model/installation';
import { Component, selectorLabels } from '../../model/names';
import type { Plain, StringMap } from '../../settings/kubernetes-types';

/** A generated class, or one of `custom-kinds.ts`. */
export interface Kind<Props> {
  manifest(props: Props): ApiObjectProps;
}

export interface Metadata {
  readonly name: string;
  /** The install's unless given. `null` for a cluster-scoped kind. */
  readonly namespace?: string | null;
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
}

/** Keeps an object when it leaves the output, because things that are not ours may depend on it by then. */
export const NEVER_PRUNE: StringMap = {
  'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
  // Argo CD would otherwise call the app out of sync for as long as the object is kept.
  'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
  'kustomize.toolkit.fluxcd.io/prune': 'disabled',
  'helm.sh/resource-policy': 'keep',
};

/** Tells the checks, here and wherever the output is checked later, which objects the user makes. */
export function madeElsewhere(
  objects: readonly (readonly [kind: string, name: string | false | undefined])[],
): StringMap {
  const references = objects.flatMap(([kind, name]) => (name ? [`${kind}/${name}`] : []));
  return references.length === 0 ? {} : { [EXTERNAL_ANNOTATION]: references.join(',') };
}

/** Leaves an empty map or list out. The API server drops it, which would show as lasting drift. */
export function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length === 0 ? undefined : value;
}

/** Adds one component's objects to a scope, with the labels that they all carry. */
export class Objects {
  readonly selector: StringMap;
  readonly labels: StringMap;

  constructor(
    readonly scope: Construct,
    readonly installation: Installation,
    component: Component,
  ) {
    this.selector = selectorLabels(installation.names, component);
    this.labels = {
      'app.kubernetes.io/version': installation.hamiVersion,
      'app.kubernetes.io/managed-by': 'cdk8s-hami',
      ...installation.labels,
      ...this.selector,
    };
  }

  add<Props>(
    kind: Kind<Props>,
    metadata: Metadata,
    props: Plain<Omit<Props, 'metadata'>>,
    Type = ManifestObject,
  ): ApiObject {
    const { name, namespace = this.installation.namespace, labels, annotations } = metadata;
    const manifest = kind.manifest({
      ...(props as object),
      metadata: { name, namespace: namespace ?? undefined, labels: { ...this.labels, ...labels }, annotations },
    } as Props);
    return new Type(this.scope, `${manifest.kind}-${name}`, manifest);
  }
}
