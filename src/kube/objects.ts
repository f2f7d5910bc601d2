import { ApiObject, ApiObjectProps, JsonPatch } from 'cdk8s';
import { Construct } from 'constructs';

/**
 * An object made from `KubeX.manifest(props)`. Unlike the generated classes, it applies JSON patches to the finished
 * JSON, and it does not take the Chart's namespace, which would be wrong for a cluster-scoped kind.
 */
export class ManifestObject extends ApiObject {
  /** How many JSON patches it has been given. cdk8s keeps its own list private. */
  patchCount = 0;
  private readonly clusterScoped: boolean;

  constructor(scope: Construct, id: string, manifest: ApiObjectProps) {
    super(scope, id, manifest);
    this.clusterScoped = manifest.metadata?.namespace === undefined;
  }

  override addJsonPatch(...patches: JsonPatch[]): void {
    super.addJsonPatch(...patches);
    this.patchCount += patches.length;
  }

  override toJson(): ApiObjectProps {
    const json: ApiObjectProps = super.toJson();
    return this.clusterScoped ? { ...json, metadata: withoutNamespace(json.metadata) } : json;
  }
}

function withoutNamespace({ namespace, ...rest }: ApiObjectProps['metadata'] = {}): ApiObjectProps['metadata'] {
  return rest;
}

export function apiObjectsOf(scope: Construct): ApiObject[] {
  return scope.node.findAll().filter((construct): construct is ApiObject => ApiObject.isApiObject(construct));
}
