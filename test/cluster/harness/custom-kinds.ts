import type { ControlPlane } from './control-plane';

const KINDS = [
  ['cert-manager.io', 'Certificate', 'certificates'],
  ['cert-manager.io', 'Issuer', 'issuers'],
  ['monitoring.coreos.com', 'ServiceMonitor', 'servicemonitors'],
  ['monitoring.coreos.com', 'PrometheusRule', 'prometheusrules'],
];

/** Lets the server store other projects' kinds. These definitions have no schema, so they check no field. */
export async function defineCustomKinds(plane: ControlPlane) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await plane.apply(
    KINDS.map(([group, kind, plural]) => ({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}` },
      spec: {
        group,
        scope: 'Namespaced',
        names: { kind, plural },
        versions: [{ name: 'v1', served: true, storage: true, schema }],
      },
    })),
  );
  await plane.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
}
