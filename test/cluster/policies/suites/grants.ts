import { generateKeyPairSync, sign } from 'node:crypto';
import {
  DeviceStatusGrant,
  KubeletTokenAudienceGrant,
  PodCertificateSignerGrant,
  PodCertificateSignerPolicy,
  ResourceClaimBindingGrant,
  ResourcePoolStatusGrant,
} from '../../../../src/policies';
import { Cluster, KUBELET, OWN, TENANT } from '../support/cluster';
import { DRIVER, OTHER_DRIVER } from '../support/dra-objects';
import { OWN_NODE, OWN_POD } from '../support/node-writes';
import { attempt, expectAll, expectDenials, post } from '../support/writes';

/** Kubernetes asks these questions from 1.36 on. Here, only RBAC's answers are tested. */
export function draGrantSuite(cluster: Cluster) {
  const subjects = (name: string) => ({ name: `grant-${name}`, subjects: [{ kind: 'User' as const, name }] });

  beforeAll(() =>
    cluster.install((chart) => {
      new ResourceClaimBindingGrant(chart, 'scheduler', subjects('scheduler'));
      new DeviceStatusGrant(chart, 'controller', { ...subjects('controller'), driverName: DRIVER, nodes: 'arbitrary' });
      new DeviceStatusGrant(chart, 'local', {
        ...subjects('local'),
        driverName: DRIVER,
        nodes: 'associated',
        namespace: 'tenant',
      });
      new ResourcePoolStatusGrant(chart, 'reader', subjects('reader'));
    }),
  );

  test.each([
    ['update', 'resourceclaims/binding', '', '', ['scheduler']],
    ['patch', 'resourceclaims/binding', '', '', ['scheduler']],
    ['patch', 'resourceclaims/status', 'tenant', 'a', ['scheduler', 'controller', 'local']],
    ['arbitrary-node:update', 'resourceclaims/driver', 'default', DRIVER, ['controller']],
    ['arbitrary-node:patch', 'resourceclaims/driver', 'tenant', DRIVER, ['controller']],
    ['arbitrary-node:patch', 'resourceclaims/driver', 'tenant', OTHER_DRIVER, []],
    ['associated-node:patch', 'resourceclaims/driver', 'tenant', DRIVER, ['local']],
    ['associated-node:patch', 'resourceclaims/driver', 'default', DRIVER, []],
    ['create', 'resourcepoolstatusrequests', '', '', ['reader']],
    ['delete', 'resourcepoolstatusrequests', '', 'a', ['reader']],
    ['update', 'resourcepoolstatusrequests/status', '', 'a', []],
  ])('%s on %s in "%s", named "%s", goes to %j', async (verb, path, namespace, name, expected) => {
    const [resource, subresource] = path.split('/');
    const allowed = [];
    for (const user of ['scheduler', 'controller', 'local', 'reader']) {
      if (await cluster.can(user, { group: 'resource.k8s.io', resource, subresource, verb, namespace, name }))
        allowed.push(user);
    }
    expect(allowed).toEqual(expected);
  });
}

export function audienceSuite(cluster: Cluster) {
  test('a kubelet gets a token for a granted audience, and for no other', async () => {
    const { plane } = cluster;
    const { uid } = (await plane.must('GET', OWN_POD)).metadata;
    const audiences = [
      'registry.example.com',
      'https://vault.example.com/v1',
      'for-another-account',
      'for-another-namespace',
      'never-granted',
    ];
    const granted = async () => {
      const boundObjectRef = { apiVersion: 'v1', kind: 'Pod', name: 'own', uid };
      const request = (audience: string) =>
        post(`${TENANT}/serviceaccounts/default/token`, { spec: { audiences: [audience], boundObjectRef } });
      const table = Object.fromEntries(audiences.map((audience) => [audience, request(audience)]));
      const results = await attempt(plane, table, plane.tokens[KUBELET]);
      return results
        .filter(({ verdict }) => !/^403.*audience/.test(verdict))
        .map(({ name, verdict }) => [name, verdict]);
    };
    expect(await granted()).toEqual([]);
    await cluster.install((chart) => {
      const grant = (name: string, audience: string, more = {}) =>
        new KubeletTokenAudienceGrant(chart, name, { name, audiences: [audience], ...more });
      grant('registry', audiences[0]);
      grant('vault', audiences[1], { namespace: 'tenant', serviceAccountNames: ['default'] });
      grant('account', audiences[2], { serviceAccountNames: ['builder'] });
      grant('namespace', audiences[3], { namespace: 'default' });
    });
    expect(await granted()).toEqual(audiences.slice(0, 2).map((audience) => [audience, 'allowed']));
  });
}

export function signerSuite(cluster: Cluster) {
  test('with the policy, a kubelet may ask only granted signers', async () => {
    const { plane } = cluster;
    const paths = [OWN_POD, OWN_NODE, `${TENANT}/serviceaccounts/default`];
    const [podUID, nodeUID, serviceAccountUID] = await Promise.all(
      paths.map(async (path) => (await plane.must('GET', path)).metadata.uid),
    );
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const spec = {
      ...{ podName: 'own', podUID, nodeName: OWN, nodeUID, serviceAccountName: 'default', serviceAccountUID },
      pkixPublicKey: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
      proofOfPossession: sign(null, Buffer.from(podUID), privateKey).toString('base64'),
    };
    const ask = (signerName: string) =>
      post(
        '/apis/certificates.k8s.io/v1alpha1/namespaces/tenant/podcertificaterequests',
        { metadata: { name: 'new' }, spec: { ...spec, signerName } },
        `ask the signer ${signerName} for a certificate of the account tenant/default. If its pods need this, add a`,
      );
    const granted = { granted: ask('example.com/workload') };
    const others = { 'never granted': ask('example.com/root'), 'for another account': ask('example.com/builder') };
    expectAll(await attempt(plane, { ...granted, ...others }, plane.tokens[KUBELET]), 'allowed');

    await cluster.install((chart) => {
      new PodCertificateSignerPolicy(chart, 'policy', { name: 'pod-certificates', kubeVersion: cluster.version });
      new PodCertificateSignerGrant(chart, 'workload', {
        name: 'workload',
        signerNames: ['example.com/workload'],
        namespace: 'tenant',
      });
      new PodCertificateSignerGrant(chart, 'builder', {
        name: 'builder',
        signerNames: ['example.com/builder'],
        serviceAccountNames: ['builder'],
      });
    });
    expectAll(await attempt(plane, granted, plane.tokens[KUBELET]), 'allowed');
    expectDenials(await attempt(plane, others, plane.tokens[KUBELET]), KUBELET);
  });
}
