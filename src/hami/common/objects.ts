import type { ApiObject, ApiObjectProps } from 'cdk8s';
import { Construct } from 'constructs';
import { EXTERNAL_ANNOTATION } from '../../checks/external';
import { ManifestObject } from '../../kube/objects';
import type { Install } from '../component';
import { selectorLabels } from '../names';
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

/** The items if the condition holds, for spreading into a list. */
export function when<T>(condition: unknown, ...items: T[]): T[] {
  return condition ? items : [];
}

/** Adds one component's objects to a scope, with the labels that they all carry. */
export class Objects<Installation extends Install = Install> {
  readonly selector: StringMap;
  readonly labels: StringMap;

  constructor(
    readonly scope: Construct,
    readonly installation: Installation,
    componentLabel: string,
  ) {
    this.selector = selectorLabels(installation.names, componentLabel);
    this.labels = {
      'app.kubernetes.io/version': installation.hamiVersion,
      'app.kubernetes.io/managed-by': 'cdk8s-hami',
      ...installation.general.labels,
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

/** For a component that has no construct of its own. Two may share a child. */
export function objectsIn<Installation extends Install>(
  scope: Construct,
  childId: string,
  installation: Installation,
  componentLabel: string,
): Objects<Installation> {
  return new Objects(scope.node.tryFindChild(childId) ?? new Construct(scope, childId), installation, componentLabel);
}
