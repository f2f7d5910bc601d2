import { eventually } from '../../harness/process';
import { Cluster } from './cluster';

export interface CustomKind {
  group: string;
  version: string;
  kind: string;
  plural: string;
  /** Where its objects go. Absent for a cluster-scoped kind. */
  namespace?: string;
}

export const pathOf = ({ group, version, plural, namespace }: CustomKind, name?: string) =>
  `/apis/${group}/${version}${namespace ? `/namespaces/${namespace}` : ''}/${plural}${name ? `/${name}` : ''}`;

export const objectOf = ({ group, version, kind }: CustomKind, metadata: object, fields = {}) => ({
  apiVersion: `${group}/${version}`,
  kind,
  metadata,
  ...fields,
});

/** Defines the kinds with a status subresource and no schema, and waits until the server has them. */
export async function defineKinds({ plane }: Cluster, ...kinds: CustomKind[]) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  for (const { group, version, kind, plural, namespace } of kinds) {
    await plane.must('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
      metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, a test' } },
      spec: {
        group,
        scope: namespace ? 'Namespaced' : 'Cluster',
        names: { kind, plural },
        versions: [{ name: version, served: true, storage: true, schema, subresources: { status: {} } }],
      },
    });
  }
  const isServed = (kind: CustomKind) => async () => (await plane.request('GET', pathOf(kind))).status === 200;
  await Promise.all(kinds.map((kind) => eventually(kind.plural, isServed(kind))));
}
