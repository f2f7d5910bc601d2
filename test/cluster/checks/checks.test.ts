import { builtInRulesOf } from '../../../scripts/generate-roles';
import { checkManifests } from '../../../src';
import { apiCallsOf } from '../../../src/checks/hami/api-calls';
import { BUILT_IN_RULES } from '../../../src/manifest/built-in-rules';
import { ObjectIndex } from '../../../src/manifest/object-index';
import { Access, Account, rbacOf } from '../../../src/manifest/rbac';
import { workloadsOf } from '../../../src/manifest/workload';
import { object, render, rule } from '../../checks/renders';
import { ControlPlane } from '../harness/control-plane';
import { eventually } from '../harness/process';

const RBAC = 'rbac.authorization.k8s.io/v1';
let plane: ControlPlane;

beforeAll(async () => {
  plane = await ControlPlane.start();
});
afterAll(() => plane.stop());

async function serverAllows({ name, namespace }: Account, access: Access): Promise<boolean> {
  const [resource, subresource] = access.resource.split('/');
  const spec = {
    user: `system:serviceaccount:${namespace}:${name}`,
    groups: ['system:authenticated', 'system:serviceaccounts', `system:serviceaccounts:${namespace}`],
    resourceAttributes: {
      verb: access.verb,
      group: access.group,
      resource,
      subresource,
      name: access.name,
      namespace: access.within?.namespace,
    },
  };
  return (await plane.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec })).status.allowed;
}

test("the built-in roles are the server's: run `npm run roles`", async () => {
  expect(BUILT_IN_RULES).toEqual(await builtInRulesOf(plane));
});

test('effective RBAC gives the answers that the server gives', async () => {
  const subject = render('mock');
  const rules = [
    rule('', '*/status', 'patch'),
    rule('coordination.k8s.io', '*', 'get'),
    { ...rule('', 'secrets', '*'), resourceNames: ['hami-scheduler-tls'] },
  ];
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'odd' };
  subject.add(
    { apiVersion: RBAC, kind: 'ClusterRole', metadata: { name: 'odd' }, rules },
    {
      apiVersion: RBAC,
      kind: 'ClusterRoleBinding',
      metadata: { name: 'as-a-node' },
      roleRef: { ...roleRef, name: 'system:node' },
      subjects: [
        {
          kind: 'ServiceAccount',
          name: subject.daemonSet.spec.template.spec.serviceAccountName,
          namespace: 'kube-system',
        },
      ],
    },
    object(RBAC, 'RoleBinding', 'odd', {
      roleRef,
      subjects: [{ kind: 'Group', name: 'system:serviceaccounts:kube-system' }],
    }),
  );
  await plane.apply(subject.objects.filter(({ apiVersion }) => apiVersion === RBAC));
  const inSystem = { group: '', within: { namespace: 'kube-system' } };
  await eventually('the last binding', () =>
    serverAllows({ name: 'any', namespace: 'kube-system' }, { ...inSystem, verb: 'patch', resource: 'pods/status' }),
  );

  const index = new ObjectIndex(subject.objects);
  const calls = workloadsOf(index).flatMap(({ containers }) =>
    containers.flatMap((container) => apiCallsOf(index, container, 34)),
  );
  const requests = [...calls, ...calls.map((call) => ({ ...call, within: inSystem.within, name: undefined }))];
  const answers = { yes: 0, no: 0, unknown: 0 };
  for (const { account } of workloadsOf(index)) {
    for (const access of requests) {
      const ours = rbacOf(index).can(account, access);
      answers[ours]++;
      expect({ account, access, can: ours }).toEqual({
        account,
        access,
        can: (await serverAllows(account, access)) ? 'yes' : 'no',
      });
    }
  }
  expect(Math.min(answers.yes, answers.no)).toBeGreaterThan(100);
  await plane.must('DELETE', `/apis/${RBAC}/clusterrolebindings/as-a-node`);
  await plane.must('DELETE', `/apis/${RBAC}/namespaces/kube-system/rolebindings/odd`);
});

test('an install that is read back from the server, with its defaults and built-in roles, has no warning', async () => {
  await plane.apply(render('refit').objects);
  const kinds =
    'deploy,ds,job,svc,cm,sa,role,rolebinding,clusterrole,clusterrolebinding,mutatingwebhookconfiguration,validatingadmissionpolicy,validatingadmissionpolicybinding';
  const live = JSON.parse((await plane.kubectl(['get', kinds, '-A', '-o', 'json'])).stdout);
  // With no controller manager, the accounts in the cluster's own bindings do not exist.
  const alarms = checkManifests([live]).filter(
    ({ severity, rule }) => severity !== 'info' && rule !== 'binding-subject-missing',
  );
  expect(alarms).toEqual([]);
});
