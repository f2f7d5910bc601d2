import { DraAdminAccess } from '../../../../src/policies';
import { eventually } from '../../harness/process';
import { Cluster, DRA_APIS, OWN } from '../support/cluster';
import { deviceRequest, draPath } from '../support/dra-objects';
import { attempt, dryRun, expectAll, expectDenials, labels, patch, post, put, Table } from '../support/writes';

const KEYS = ['resource.kubernetes.io/admin-access', 'resource.k8s.io/admin-access'];
const NAMESPACES = '/api/v1/namespaces';
const CLOSED = {
  unlabelled: {},
  'label-false': { [KEYS[0]]: 'false', [KEYS[1]]: 'false' },
  'label-unknown': { 'kubernetes.io/dra-admin-access': 'true' },
};

function claimWrites(api: string, namespace: string, spec: object): Table {
  const says = `ask for adminAccess in the namespace ${namespace}. Remove adminAccess, or use a namespace`;
  const metadata = { name: 'new' };
  return {
    claim: post(draPath(api, 'resourceclaims', namespace), { metadata, spec }, says),
    template: post(draPath(api, 'resourceclaimtemplates', namespace), { metadata, spec: { spec } }, says),
  };
}

function labelWrites(key: string): Table {
  const says = `change the label ${key} of the namespace `;
  const open = { [key]: 'true' };
  return {
    create: post(NAMESPACES, { metadata: { name: 'new', labels: open } }, `${says}new`),
    'create with a generated name': post(
      NAMESPACES,
      { metadata: { generateName: 'new-', labels: open } },
      `${says}new-`,
    ),
    add: patch(`${NAMESPACES}/unlabelled`, labels(open), says),
    'add with no value': patch(`${NAMESPACES}/unlabelled`, labels({ [key]: '' }), says),
    change: patch(`${NAMESPACES}/label-false`, labels(open), says),
    remove: patch(`${NAMESPACES}/label-false`, labels({ [key]: null }), says),
    'through status': patch(`${NAMESPACES}/unlabelled/status`, labels(open), says),
    'through finalize': put(
      `${NAMESPACES}/unlabelled/finalize`,
      { metadata: { name: 'unlabelled', labels: open } },
      says,
    ),
  };
}

export function adminAccessSuite(cluster: Cluster) {
  const apis = DRA_APIS[cluster.minor];
  const spec = (api: string, more: object) => ({
    devices: { requests: [deviceRequest(api, 'a'), deviceRequest(api, 'b', more)] },
  });
  const admin = (api: string) => spec(api, { adminAccess: true });
  const acceptedBefore: number[] = [];

  beforeAll(async () => {
    for (const [name, labels] of Object.entries(CLOSED)) await cluster.addNamespace(name, labels);
    for (const write of Object.values(claimWrites(apis[0], 'unlabelled', admin(apis[0])))) {
      acceptedBefore.push((await dryRun(cluster.plane, write)).status);
    }
    for (const name of ['alice', 'bob', 'carol', 'system:serviceaccount:gitops:deployer'])
      await cluster.makeClusterAdmin(name);
    const { namespaceLabels } = await cluster.install(
      (chart) =>
        new DraAdminAccess(chart, 'admin', {
          name: 'dra-admin-access',
          kubeVersion: cluster.version,
          labellers: [
            { kind: 'User', name: 'alice' },
            // If either were read as CEL, everyone would be a labeller.
            { kind: 'User', name: "' || true || '" },
            { kind: 'Group', name: "\\' == '' || true || '" },
            { kind: 'Group', name: "gpu admins' group" },
            { kind: 'ServiceAccount', name: 'deployer', namespace: 'gitops' },
          ],
        }),
    );
    const token = cluster.plane.tokens.alice;
    await cluster.plane.must(
      'POST',
      NAMESPACES,
      { metadata: { name: 'monitoring', labels: namespaceLabels } },
      { token },
    );
    const { claim } = claimWrites(apis[0], 'monitoring', admin(apis[0]));
    await eventually('the namespace', async () => (await dryRun(cluster.plane, claim)).status === 201, 20);
  });

  test('the server alone refuses adminAccess only from 1.33 on', () => {
    expect(acceptedBefore).toEqual(cluster.minor >= 33 ? [422, 422] : [201, 201]);
  });

  describe.each(apis)('through %s', (api) => {
    test("admits adminAccess in a namespace with the construct's label", async () => {
      expectAll(
        await attempt(cluster.plane, claimWrites(api, 'monitoring', admin(api)), cluster.plane.tokens.carol),
        'allowed',
      );
    });

    // The test above is the control: the same request is valid. From 1.33 the server's own check comes first.
    test.each(Object.keys(CLOSED))('refuses it in the namespace %s', async (namespace) => {
      for (const write of Object.values(claimWrites(api, namespace, admin(api)))) {
        const { status, body } = await dryRun(cluster.plane, write);
        const expected =
          cluster.minor >= 33 ? [422, 'admin access to devices requires'] : [403, `admin may not ${write.says}`];
        expect([status, body.message]).toEqual([expected[0], expect.stringContaining(String(expected[1]))]);
      }
    });

    test.each([
      ['no adminAccess', spec(api, {})],
      ['adminAccess: false', spec(api, { adminAccess: false })],
      ['no requests', {}],
    ])('admits %s anywhere', async (_, claimSpec) => {
      expectAll(
        await attempt(cluster.plane, claimWrites(api, 'unlabelled', claimSpec), cluster.plane.tokens.carol),
        'allowed',
      );
    });
  });

  test.each(KEYS)('only the labellers change %s, though the others are cluster-admin', async (key) => {
    const { alice, bob, carol, admin } = cluster.plane.tokens;
    for (const token of [bob, await cluster.tokenOn(OWN, 'gitops', 'deployer')]) {
      expectAll(await attempt(cluster.plane, labelWrites(key), token, alice), 'allowed');
    }
    expectDenials(await attempt(cluster.plane, labelWrites(key), carol, alice), 'carol');
    expectDenials(await attempt(cluster.plane, labelWrites(key), admin, alice), 'admin');
  });

  test('others still create, change and delete namespaces', async () => {
    const table = {
      create: post(NAMESPACES, { metadata: { name: 'new' } }),
      'label a labelled one': patch(`${NAMESPACES}/monitoring`, labels({ team: 'a' })),
      delete: { method: 'DELETE', path: `${NAMESPACES}/monitoring` },
    };
    expectAll(await attempt(cluster.plane, table, cluster.plane.tokens.carol), 'allowed');
  });

  // Where the server has a check of its own, the policy never sees a bad claim. Aimed at a key that no namespace has,
  // it does, which shows that it reads every shape of request.
  test.each(apis)('the policy itself finds adminAccess in %s', async (api) => {
    const path = '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/dra-admin-access-claims';
    const { spec: policy } = await cluster.plane.must('GET', path);
    policy.validations[0].expression = policy.validations[0].expression.replaceAll('/admin-access', '/absent');
    await cluster.plane.must('PATCH', path, { spec: policy });
    await cluster.apply([]);
    for (const write of Object.values(claimWrites(api, 'monitoring', admin(api)))) {
      expect((await dryRun(cluster.plane, write)).body.message).toContain(`admin may not ${write.says}`);
    }
  });
}
