import { Testing } from 'cdk8s';
import { findObject, matchers } from 'cdk8s-hami/testing';
import { addCharts } from './teams';

expect.extend(matchers);

const { platform, vision, speech } = addCharts(Testing.app());
const policies = Testing.synth(platform);
const training = findObject(vision, 'Job').spec.template;
const server = findObject(speech, 'Deployment').spec.template;

/** The request with which a controller makes a pod from a template. */
function createPod(namespace: string, template: object) {
  return { user: 'system:kube-controller-manager', namespace, object: { apiVersion: 'v1', kind: 'Pod', ...template } };
}

test("both teams' pods are admitted", () => {
  expect(policies).toAdmit(createPod('vision', training));
  expect(policies).toAdmit(createPod('speech', server));
});

test('a team cannot raise its own limit', () => {
  const env = [{ name: 'CUDA_DEVICE_MEMORY_LIMIT_0', value: '40000m' }];
  const containers = server.spec?.containers.map((container) => ({ ...container, env }));
  const greedy = { ...server, spec: { ...server.spec, containers } };
  expect(policies).toDeny(createPod('speech', greedy), 'may not set CUDA_DEVICE_MEMORY_LIMIT_0');
});
