import { ApiObject, ApiObjectProps, JsonPatch } from 'cdk8s';
import { Construct } from 'constructs';
import { finish, isPlain } from './finish';

/**
 * An object made from `KubeX.manifest(props)`. Unlike the generated classes, it applies JSON patches to the finished
 * JSON, and it does not take the Chart's namespace, which would be wrong for a cluster-scoped kind.
 */
export class ManifestObject extends ApiObject {
  /** How many JSON patches it has been given. cdk8s keeps its own list private. */
  patchCount = 0;

  constructor(
    scope: Construct,
    id: string,
    private readonly manifest: ApiObjectProps,
  ) {
    super(scope, id, manifest);
  }

  override addJsonPatch(...patches: JsonPatch[]): void {
    super.addJsonPatch(...patches);
    this.patchCount += patches.length;
  }

  override toJson(): ApiObjectProps {
    if (this.patchCount === 0 && isPlain(this.chart)) return finish(this.manifest);
    const json: ApiObjectProps = super.toJson();
    return this.manifest.metadata?.namespace === undefined
      ? { ...json, metadata: withoutNamespace(json.metadata) }
      : json;
  }
}

function withoutNamespace({ namespace, ...rest }: ApiObjectProps['metadata'] = {}): ApiObjectProps['metadata'] {
  return rest;
}

export function apiObjectsOf(scope: Construct): ApiObject[] {
  return scope.node.findAll().filter((construct): construct is ApiObject => ApiObject.isApiObject(construct));
}
