import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { cli, scratch } from '../../support/command';
import { parseManifests } from '../../support/hami';
import { NEWEST } from '../harness/binaries';
import { ControlPlane } from '../harness/control-plane';
import { defineCustomKinds } from '../harness/custom-kinds';

const WEBHOOK = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/hami-webhook';
const JOBS = '/apis/batch/v1/namespaces/hami/jobs';
const base64 = (text: string) => Buffer.from(text).toString('base64');

const nodePorts = (httpPort: number, first: number) => ({
  scheduler: { service: { type: 'NodePort', httpPort, schedulerPort: first, monitorPort: first + 1 } },
  devicePlugin: { service: { type: 'NodePort', httpPort: first + 2 } },
});

/** Each step's values replace those of the step before, so each also undoes that one. */
const STEPS: [string, object][] = [
  ['the first install', {}],
  ["HAMi's image", { global: { imageTag: 'v2.11.1' } }],
  ['every image, with a pull secret', { global: { imageRegistry: 'mirror.example.com', imagePullSecrets: ['pull'] } }],
  [
    'ports',
    {
      scheduler: { service: { httpPort: 8443, httpTargetPort: 8444 }, metricsBindAddress: ':9999' },
      devicePlugin: { monitor: { metricsBindAddress: ':9400' } },
    },
  ],
  ['NodePort', nodePorts(443, 31100)],
  ['a port behind the same node port', nodePorts(8443, 31100)],
  ['other node ports', nodePorts(8443, 31200)],
  ['LoadBalancer', { scheduler: { service: { type: 'LoadBalancer' } } }],
  ['ClusterIP again', {}],
  [
    'Recreate and OnDelete',
    { scheduler: { strategy: { type: 'Recreate' } }, devicePlugin: { updateStrategy: { type: 'OnDelete' } } },
  ],
  ['three replicas, rolling again', { scheduler: { replicas: 3 } }],
  ['another disruption budget', { scheduler: { replicas: 3, podDisruptionBudget: { maxUnavailable: 1 } } }],
  ['the host network', { scheduler: { hostNetwork: true }, devicePlugin: { hostNetwork: true } }],
  [
    'placement and resources',
    {
      global: { labels: { team: 'ml' }, annotations: { owner: 'ml' } },
      scheduler: { tolerations: [{ operator: 'Exists' }], extender: { resources: { limits: { cpu: '500m' } } } },
      devicePlugin: { nvidiaNodeSelector: { gpu: null, pool: 'gpu' }, extraEnvs: [{ name: 'A', value: 'b' }] },
    },
  ],
  ['a RuntimeClass', { preset: 'talos', devices: { nvidia: { createRuntimeClass: true } } }],
  [
    'refit and a NetworkPolicy',
    {
      devicePlugin: { numaRefit: { enabled: true } },
      scheduler: { networkPolicy: { enabled: true, apiServerCidrs: ['127.0.0.1/32'] } },
    },
  ],
  ['HAMi 2.10', { hamiVersion: '2.10' }],
  ['HAMi 2.11 on AKS', { preset: 'aks' }],
  [
    'a webhook URL',
    {
      scheduler: {
        service: { type: 'NodePort' },
        admissionWebhook: { customURL: { enabled: true, host: 'localhost' } },
      },
    },
  ],
  ['the Service again', {}],
  ['a Secret of the user', { scheduler: { tls: { existingSecret: 'own', caBundle: rootCertificates[0] } } }],
  ['certgen after that Secret', {}],
  ['cert-manager', { scheduler: { certManager: { enabled: true } } }],
  ['certgen after cert-manager', {}],
];

describe.each([
  ['server-side apply', ['--server-side']],
  ['client-side apply', []],
])('a folder under %s', (_, flags) => {
  const folder = scratch();
  const output = join(folder, 'out');
  let plane: ControlPlane;
  let jobs: string[] = [];
  let injected: string | undefined;

  beforeAll(async () => {
    plane = await ControlPlane.start();
    await defineCustomKinds(plane);
  });
  afterAll(() => plane?.stop());

  /** The objects as the server returns them, since kubectl prints several as a List or one after another. */
  const returned = async (args: string[], stdin?: string): Promise<any[]> => {
    const { stdout } = await plane.kubectl([...args, '-o', 'json'], stdin);
    return stdout
      .split(/(?<=^})\n/m)
      .filter(Boolean)
      .map((text) => JSON.parse(text))
      .flatMap((one) => one.items ?? one);
  };
  const bundles = async () => (await plane.must('GET', WEBHOOK)).webhooks.map((one: any) => one.clientConfig.caBundle);

  /** No pod runs here, so this does what a patch Job would: once, when the Job is created. */
  async function runNewJobs(wanted: any[]) {
    const patch = wanted.find(({ metadata }) => /-patch-/.test(metadata.name) && !jobs.includes(metadata.name));
    const names = wanted.map(({ metadata }) => metadata.name);
    // As Flux prunes them, and as docs/gitops.md tells kubectl's users to.
    for (const name of jobs.filter((old) => !names.includes(old))) {
      await plane.must('DELETE', `${JOBS}/${name}?propagationPolicy=Background`);
    }
    jobs = names;
    if (!patch) return;
    injected = caOf(patch);
    const webhook = await plane.must('GET', WEBHOOK);
    for (const entry of webhook.webhooks) entry.clientConfig.caBundle = injected;
    await plane.must('PUT', `${WEBHOOK}?fieldManager=certgen`, webhook);
  }

  test.each(STEPS)('applies after a change to %s', async (_, values) => {
    writeFileSync(join(folder, 'values.yaml'), JSON.stringify({ createNamespace: true, ...values }));
    const args = ['synth', '-f', join(folder, 'values.yaml'), '--kube-version', NEWEST, '-n', 'hami'];
    expect(await cli([...args, '-o', output])).toMatchObject({ code: 0 });
    const wanted = parseManifests((await cli(args)).stdout);
    const ownCa = wanted.find(({ webhooks }) => webhooks).webhooks[0].clientConfig.caBundle;
    // Only a stated caBundle takes a field from another writer.
    const apply = ['apply', ...flags, ...(ownCa && flags.length > 0 ? ['--force-conflicts'] : []), '-k', output];

    await plane.kubectl(apply);
    if (injected && !ownCa) expect(await bundles()).toEqual([injected, injected]);
    if (ownCa) injected = undefined;
    const wantedJobs = wanted.filter(({ kind }) => kind === 'Job');
    await runNewJobs(wantedJobs);
    const expectedCa = ownCa ?? (wantedJobs.length > 0 ? caOf(wantedJobs[0]) : injected);
    expect(await bundles()).toEqual([expectedCa, expectedCa]);

    // Nothing of earlier values is left: replacing each object outright would give the same. A Job cannot be replaced.
    const live = await returned(['get', '-k', output]);
    expect(live).toHaveLength(wanted.length);
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: wanted.filter(isNoJob) });
    const replaced = await returned(['replace', '--dry-run=server', '-f', '-'], list);
    expect(byName(live.filter(isNoJob))).toEqual(byName(replaced));

    expect(versions(await returned(apply))).toEqual(versions(live));
  });

  test('the RuntimeClass that left the folder asks every tool to keep it', async () => {
    const { metadata } = await plane.must('GET', '/apis/node.k8s.io/v1/runtimeclasses/nvidia');
    expect(readFileSync(join(output, 'kustomization.yaml'), 'utf8')).not.toContain('runtimeclass');
    expect(metadata.annotations).toMatchObject({
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
      'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
      'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    });
  });
});

test("users' text reaches the server intact through kustomize", async () => {
  const texts = ['on', '0o755', '1e3', '2001-01-01', '', 'a: b', '${A}', 'two\nlines\n', ' é\u2028'];
  const podAnnotations = Object.fromEntries(texts.map((text, index) => [`example.com/t${index}`, text]));
  const folder = scratch({ 'values.yaml': JSON.stringify({ scheduler: { podAnnotations } }) });
  const args = ['synth', '-f', join(folder, 'values.yaml'), '--kube-version', NEWEST];
  await cli([...args, '-o', folder]);
  const plane = await ControlPlane.start();
  try {
    await plane.kubectl(['apply', '--server-side', '-k', folder]);
    const { spec } = await plane.must('GET', '/apis/apps/v1/namespaces/kube-system/deployments/hami-scheduler');
    expect(spec.template.metadata.annotations).toMatchObject(podAnnotations);
  } finally {
    await plane.stop();
  }
});

function isNoJob({ kind }: any): boolean {
  return kind !== 'Job';
}

function versions(objects: any[]) {
  return objects.map(({ kind, metadata }) => `${kind}/${metadata.name} ${metadata.resourceVersion}`).sort();
}

function caOf(job: any): string {
  return base64(job.spec.template.spec.containers[0].args.find((arg: string) => arg.startsWith('--secret-name')));
}

/** What the manifests decide, without what the server and the certificate's source add. */
function byName(objects: any[]) {
  return Object.fromEntries(
    structuredClone(objects).map(({ metadata, status, ...rest }) => {
      for (const entry of rest.webhooks ?? []) delete entry.clientConfig.caBundle;
      const annotations = Object.entries(metadata.annotations ?? {}).filter(
        ([key]) => !/^(kubectl\.kubernetes\.io|deprecated\.daemonset)/.test(key),
      );
      return [`${rest.kind}/${metadata.name}`, { ...rest, labels: metadata.labels, annotations }];
    }),
  );
}
