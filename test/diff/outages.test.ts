import { describeRepair } from '../../src/cluster/repair';
import { compare } from '../../src/diff/compare';
import { formatDiff } from '../../src/diff/text';
import { Resource } from '../../src/manifest/resource';
import { EXTENDER, fromValues } from '../support/hami';

async function between(before: object, after: object) {
  return compare({ before: (await fromValues(before)).objects, after: (await fromValues(after)).objects });
}

describe('a webhook that would be left behind', () => {
  test('comes first when the webhook is switched off', async () => {
    const report = await between({}, { scheduler: { admissionWebhook: { enabled: false } } });
    expect(report.summary.outages).toMatchObject([{ id: 'webhook-left-behind', when: 'after-apply' }]);
    expect(formatDiff(report).split('\n').slice(2, 5)).toEqual([
      'Broken after the apply:',
      '  An apply leaves MutatingWebhookConfiguration hami-webhook behind. Nothing answers it after the apply, so every new GPU pod is rejected.',
      '    Run `kubectl delete mutatingwebhookconfiguration hami-webhook` before you apply, unless your tool prunes it.',
    ]);
  });

  test('is the first to delete when the whole install is renamed', async () => {
    const { summary } = await between({}, { fullnameOverride: 'gpu' });
    expect(summary.outages).toMatchObject([
      { message: expect.stringContaining('Once the scheduler that it calls is gone') },
    ]);
    expect(summary.leftOver[0]).toEqual({ kind: 'MutatingWebhookConfiguration', name: 'hami-webhook' });
  });
});

describe('a gap during the apply', () => {
  const rollout = (scheduler: object) =>
    between({ scheduler }, { scheduler: { ...scheduler, podAnnotations: { a: 'b' } } });

  test.each<[object, RegExp]>([
    [{ hostNetwork: true }, /host network\. Until the new pod is ready, every new GPU pod is rejected/],
    [{ kubeScheduler: { enabled: false } }, /without leader election/],
    [{ leaderElect: false }, /without leader election/],
    [{ replicas: 2, strategy: { type: 'Recreate' } }, /its strategy says so/],
    [{ replicas: 2, strategy: { rollingUpdate: { maxUnavailable: '100%' } } }, /its strategy says so/],
    [{ hostNetwork: true, admissionWebhook: { failurePolicy: 'Ignore' } }, /new GPU pods miss the webhook/],
  ])('is announced for %j', async (scheduler, message) => {
    expect((await rollout(scheduler)).summary.outages).toMatchObject([
      { id: 'rollout-gap', when: 'during-apply', message: expect.stringMatching(message) },
    ]);
  });

  test.each([{}, { hostNetwork: true, replicas: 2 }, { hostNetwork: true, admissionWebhook: { enabled: false } }])(
    'is not announced for %j',
    async (scheduler) => {
      const { summary } = await rollout(scheduler);
      expect([summary.restarts.length, summary.outages]).toEqual([1, []]);
    },
  );

  test.each([
    [undefined, [{ id: 'rollout-gap', message: expect.stringContaining('selects only the leader') }]],
    ['https://hami-scheduler-leader.kube-system.svc', []],
  ])('with NUMA refit, depends on its endpoint: %s', async (schedulerEndpoint, outages) => {
    const devicePlugin = { numaRefit: { enabled: true, ...(schedulerEndpoint && { schedulerEndpoint }) } };
    const { summary } = await between({ devicePlugin }, { devicePlugin, scheduler: { podAnnotations: { a: 'b' } } });
    expect(summary.outages).toMatchObject(outages);
  });

  test('is announced when the old pod has no preStop hook', async () => {
    const [before, after] = await Promise.all([fromValues({}), fromValues({})]);
    delete before.container(EXTENDER).lifecycle;
    expect(compare({ before: before.objects, after: after.objects }).summary.outages).toMatchObject([
      { id: 'rollout-gap', message: expect.stringContaining('has no preStop hook') },
    ]);
  });

  test('is not announced when the scheduler does not restart', async () => {
    const scheduler = { hostNetwork: true };
    const report = await between({ scheduler }, { scheduler, devicePlugin: { podAnnotations: { a: 'b' } } });
    expect([report.differs, report.summary.outages]).toEqual([true, []]);
  });

  test('is announced when cert-manager takes the certificate over', async () => {
    const { summary } = await between({}, { scheduler: { certManager: { enabled: true } } });
    expect(summary.outages).toMatchObject([{ id: 'certificate-gap' }]);
  });
});

test.each<[string, object, string]>([
  [
    'kubectl',
    {},
    'kubectl delete job -n gpu -l app.kubernetes.io/name=hami,app.kubernetes.io/instance=prod,app.kubernetes.io/component=admission-webhook && kubectl apply --server-side --force-conflicts -f hami.yaml',
  ],
  ['Helm', { annotations: { 'meta.helm.sh/release-name': 'a b' } }, "helm upgrade 'a b' CHART -n gpu --reuse-values"],
  ['Argo CD', { managedFields: [{ manager: 'argocd-controller' }] }, 'argocd app sync APP'],
  [
    "Flux's HelmRelease",
    { labels: { 'helm.toolkit.fluxcd.io/name': 'a', 'helm.toolkit.fluxcd.io/namespace': 'b' } },
    'flux reconcile helmrelease a -n b --force',
  ],
  [
    "Flux's Kustomization",
    { labels: { 'kustomize.toolkit.fluxcd.io/name': 'a', 'kustomize.toolkit.fluxcd.io/namespace': 'b' } },
    'admission-webhook && flux reconcile kustomization a -n b',
  ],
])('the repair of an install by %s uses that tool', (_, metadata, command) => {
  const labels = { 'app.kubernetes.io/name': 'hami', 'app.kubernetes.io/instance': 'prod' };
  const scheduler = new Resource({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'scheduler', namespace: 'gpu', ...metadata },
    spec: { template: { metadata: { labels } } },
  });
  expect(describeRepair(scheduler)).toContain(`${command} && kubectl rollout restart deployment scheduler -n gpu\``);
});
