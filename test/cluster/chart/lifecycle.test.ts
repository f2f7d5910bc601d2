import { cli, scratch } from '../../support/command';
import { SOME_CA } from '../../support/hami';
import { HELM_VERSIONS } from '../harness/binaries';
import { ControlPlane } from '../harness/control-plane';
import { completingJobs, helm } from '../harness/helm';

const WEBHOOK = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/hami-webhook';
const caBundle = Buffer.from(SOME_CA).toString('base64');

let plane: ControlPlane;
beforeAll(async () => void (plane = await ControlPlane.start()));
afterAll(() => plane?.stop());

test.each(HELM_VERSIONS)('Helm %s installs, upgrades and uninstalls the chart', async (version) => {
  const [chart, home, namespace] = [scratch(), scratch(), `helm-${version[0]}`];
  const runtimeClass = `devices.nvidia.runtimeClassName=${namespace},devices.nvidia.createRuntimeClass=true`;
  expect((await cli(['chart', '--kube-version', 'v1.30.0', '--set', runtimeClass, '-o', chart])).code).toBe(0);
  const deployment = () => plane.must('GET', `/apis/apps/v1/namespaces/${namespace}/deployments/hami-scheduler`);

  const seen: string[] = [];
  const run = async (...args: string[]) => {
    const result = await completingJobs(
      plane,
      helm(version, home, [...args, '-n', namespace], plane),
      async ({ metadata }) => {
        const role = await plane.request(
          'GET',
          `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/roles/hami-admission`,
        );
        seen.push(`${metadata.name}: rights ${role.status}, webhook ${(await plane.request('GET', WEBHOOK)).status}`);
      },
    );
    expect(result.code === 0 ? '' : result.stderr).toBe('');
    return result.stdout;
  };

  expect(await run('install', 'hami', chart, '--create-namespace')).toContain(
    `cdk8s-hami verify --release hami -n ${namespace}`,
  );
  expect(seen).toEqual([
    'hami-admission-create: rights 200, webhook 404',
    'hami-admission-patch: rights 200, webhook 200',
  ]);
  const before = await deployment();
  expect(before.spec.template.spec.containers[0].image).toBe(`registry.k8s.io/kube-scheduler:v${plane.version}`);

  const configuration = await plane.must('GET', WEBHOOK);
  for (const { clientConfig } of configuration.webhooks) clientConfig.caBundle = caBundle;
  await plane.must('PUT', WEBHOOK, configuration);
  await run('upgrade', 'hami', chart, '--set', 'global.imageTag=v2.11.1,scheduler.replicas=2');
  const after = await deployment();
  expect([after.metadata.uid, after.spec.replicas, after.spec.template.spec.containers[1].image]).toEqual([
    before.metadata.uid,
    2,
    'docker.io/projecthami/hami:v2.11.1',
  ]);
  expect((await plane.must('GET', `/apis/policy/v1/namespaces/${namespace}/poddisruptionbudgets`)).items).toHaveLength(
    1,
  );
  expect((await plane.must('GET', WEBHOOK)).webhooks.map(({ clientConfig }: any) => clientConfig.caBundle)).toEqual([
    caBundle,
    caBundle,
  ]);

  await run('uninstall', 'hami');
  const kinds =
    'deploy,ds,svc,cm,sa,pdb,role,rolebinding,clusterrole,clusterrolebinding,mutatingwebhookconfiguration,validatingadmissionpolicy';
  expect((await plane.kubectl(['get', kinds, '-A', '-l', 'app.kubernetes.io/name=hami', '-o', 'name'])).stdout).toBe(
    '',
  );
  expect((await plane.request('GET', `/apis/node.k8s.io/v1/runtimeclasses/${namespace}`)).status).toBe(200);
});
