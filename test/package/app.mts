// A user's app: an ES module that mixes the package with two versions of cdk8s-plus.
import assert from 'node:assert/strict';
import { App, Chart, Size } from 'cdk8s';
import { checkManifests, Hami, type HamiProps, NodeAgentPolicy, requestGpu } from 'cdk8s-hami';
import { admit, findObject } from 'cdk8s-hami/testing';
import * as plus28 from 'cdk8s-plus-28';
import * as plus33 from 'cdk8s-plus-33';

const app = new App();
const chart = new Chart(app, 'platform', { namespace: 'gpu' });
const serviceAccount = new plus33.ServiceAccount(chart, 'agent', { metadata: { name: 'agent' } });
const props: HamiProps = {
  kubeVersion: 'v1.34.3',
  devicePlugin: { serviceAccount, numaRefit: true, tolerations: [{ key: 'gpu', operator: 'Exists' }] },
};
const hami = new Hami(chart, 'hami', props);
new NodeAgentPolicy(chart, 'other', {
  name: 'other',
  kubeVersion: '1.34',
  serviceAccount: hami.devicePlugin.serviceAccount,
  events: true,
});

new plus33.Role(chart, 'reader').bind(hami.scheduler.serviceAccount);
new plus33.NetworkPolicy(chart, 'new', { metadata: { namespace: 'ml' } }).addEgressRule(
  plus33.Pods.select(chart, 'scheduler', { labels: hami.scheduler.podLabels }),
  [plus33.NetworkPolicyPort.tcp(hami.scheduler.ports.metrics)],
);
new plus28.NetworkPolicy(chart, 'old', { metadata: { namespace: 'ml' } }).addEgressRule(hami.scheduler.podSelector);
for (const [id, { Job }] of Object.entries({ plus28, plus33 })) {
  const job = new Job(chart, id, { metadata: { name: id }, containers: [{ image: 'a/b' }] });
  requestGpu(job, { hami, memory: Size.gibibytes(8) });
  const [container] = findObject(chart, 'Job', id).spec.template.spec?.containers ?? [];
  assert.equal(container?.resources?.limits?.['nvidia.com/gpumem'], 8192);
}
app.synth();

const pod = findObject(chart, 'DaemonSet').spec.template.spec;
const hostPid: boolean | undefined = pod?.hostPID;
const target: string | number | undefined = findObject(chart, 'Service', 'hami-scheduler').spec.ports?.[0]?.targetPort;
assert.deepEqual([pod?.serviceAccountName, hostPid, target], ['agent', true, 'https']);
assert.deepEqual(
  checkManifests(chart.toJson()).filter(({ severity }) => severity === 'error'),
  [],
);

const oldObject = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'gpu-2' } };
const { denials } = admit(chart, { user: hami.devicePlugin, node: 'gpu-1', oldObject });
assert.match(denials[0]?.message ?? '', /on node gpu-1 may not delete nodes gpu-2/);

assert.throws(
  // @ts-expect-error: the types are real, and not `any`.
  () => new Hami(chart, 'wrong', { kubeVersion: '1.34', scheduler: { replicas: 'two' } }),
  /scheduler.replicas/,
);
