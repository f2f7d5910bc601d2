import { Chart, Testing } from 'cdk8s';

/** The objects of a construct, made as a JavaScript caller would: the props are not type-checked. */
export function synth(Kind: new (scope: Chart, id: string, props: any) => unknown, props: unknown): any[] {
  const chart = new Chart(Testing.app(), 'chart', { namespace: 'of-the-chart' });
  new Kind(chart, 'it', props);
  return chart.toJson();
}

export const ofKind = (objects: any[], kind: string) => objects.filter((object) => object.kind === kind);
export const policyNames = (objects: any[]) =>
  ofKind(objects, 'ValidatingAdmissionPolicy').map(({ metadata }) => metadata.name);
