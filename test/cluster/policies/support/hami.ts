import { Testing } from 'cdk8s';
import { Hami, HamiProps } from '../../../../src';
import { Cluster } from './cluster';

/** Applies an install whose release and namespace are both called `name`. Its warnings are returned, not printed. */
export async function installHami(cluster: Cluster, name: string, props: Partial<HamiProps> = {}) {
  const chart = Testing.chart();
  const warnings: string[] = [];
  const hami = new Hami(chart, 'hami', {
    kubeVersion: cluster.version,
    release: name,
    namespace: name,
    onNotice: ({ severity, message }) => {
      if (severity === 'warning') warnings.push(message);
    },
    ...props,
  });
  const objects = chart.toJson();
  await cluster.addNamespace(name);
  await cluster.apply(objects);
  return { hami, objects, warnings };
}

export async function removeWebhooks({ plane }: Cluster) {
  await plane.must('DELETE', '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations');
}
