import { App, Chart, Size } from 'cdk8s';
import { Hami, requestGpu } from 'cdk8s-hami';
import { Deployment, Job, Namespace } from 'cdk8s-plus-28';

const TENANT = { 'example.com/tenant': 'true' };

/** The platform team's chart, and one for each of the two teams that share its cards. */
export function addCharts(app: App) {
  const platform = new Chart(app, 'platform');
  for (const name of ['vision', 'speech']) {
    // Without Pod Security, a privileged pod could open every card.
    const labels = { ...TENANT, 'pod-security.kubernetes.io/enforce': 'baseline' };
    new Namespace(platform, name, { metadata: { name, labels } });
  }
  const hami = new Hami(platform, 'hami', {
    kubeVersion: '1.34.3',
    tenants: {
      namespaceSelector: { matchLabels: TENANT },
      quotas: {
        vision: { 'nvidia.com/gpumem': 81920, 'nvidia.com/gpucores': 200 },
        speech: { 'nvidia.com/gpumem': 16384, 'nvidia.com/gpucores': 50 },
      },
    },
  });

  const vision = new Chart(app, 'vision', { namespace: 'vision' });
  const training = new Job(vision, 'training', { containers: [{ image: 'example.com/train:1' }] });
  requestGpu(training, { hami, count: 2, memory: Size.gibibytes(32), cores: 80 });

  const speech = new Chart(app, 'speech', { namespace: 'speech' });
  const server = new Deployment(speech, 'server', { replicas: 2, containers: [{ image: 'example.com/serve:1' }] });
  requestGpu(server, { hami, memory: Size.gibibytes(4), cores: 20 });

  for (const team of [vision, speech]) team.addDependency(platform);
  return { platform, vision, speech };
}
