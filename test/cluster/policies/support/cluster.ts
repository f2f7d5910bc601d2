import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Chart, Testing } from 'cdk8s';
import { ControlPlane } from '../../harness/control-plane';
import { eventually } from '../../harness/process';

export const [OWN, OTHER] = ['gpu-1', 'gpu-2'];
export const KUBELET = `system:node:${OWN}`;
export const TENANT = '/api/v1/namespaces/tenant';
export const RESTRICTED_LABEL = 'node-restriction.kubernetes.io/pool';
/** Requests of this namespace's accounts go to the audit log. */
export const AUDITED = 'audited';

/** The versions of resource.k8s.io that each server is started with, the preferred one first. */
export const DRA_APIS: Record<number, string[]> = {
  30: ['v1alpha2'],
  31: ['v1alpha3'],
  32: ['v1beta1'],
  33: ['v1beta1', 'v1beta2'],
  34: ['v1', 'v1beta1', 'v1beta2'],
};
const GATES: Record<number, string[]> = {
  30: ['DynamicResourceAllocation'],
  31: ['DynamicResourceAllocation'],
  32: ['DynamicResourceAllocation', 'DRAAdminAccess', 'DRAResourceClaimDeviceStatus'],
  33: ['DynamicResourceAllocation', 'DRAAdminAccess'],
  34: ['DRAExtendedResource', 'PodCertificateRequest'],
};

export const podSpec = (more = {}) => ({ containers: [{ name: 'main', image: 'example.com/app:1' }], ...more });

/** A control plane with two Nodes and a tenant's pods. Nothing in it has an address, so nothing can be dialled. */
export class Cluster {
  readonly minor: number;
  plane!: ControlPlane;
  private auditFolder = '';

  constructor(readonly version: string) {
    this.minor = Number(version.split('.')[1]);
  }

  async start() {
    this.auditFolder = mkdtempSync(join(tmpdir(), 'audit-'));
    const rules = [{ level: 'Metadata', userGroups: [`system:serviceaccounts:${AUDITED}`] }];
    const auditPolicy = join(this.auditFolder, 'policy.json');
    writeFileSync(auditPolicy, JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules }));
    const apis = DRA_APIS[this.minor].map((api) => `resource.k8s.io/${api}`);
    if (this.minor >= 34) apis.push('certificates.k8s.io/v1alpha1');
    this.plane = await ControlPlane.start({
      version: this.version,
      users: { [KUBELET]: ['system:nodes'], alice: [], bob: ["gpu admins' group"], carol: [] },
      flags: [
        `--runtime-config=${['v1', ...apis].map((api) => `${api}=true`)}`,
        `--feature-gates=${GATES[this.minor].map((gate) => `${gate}=true`)}`,
        `--audit-policy-file=${auditPolicy}`,
        `--audit-log-path=${join(this.auditFolder, 'log')}`,
      ],
    });
    for (const name of [OWN, OTHER]) await this.addNode(name);
    await this.addAccount('tenant', 'default');
    for (const [name, nodeName] of [['own', OWN], ['other', OTHER], ['pending']])
      await this.addTenantPod(name, nodeName);
  }

  async stop() {
    await this.plane?.stop();
    rmSync(this.auditFolder, { recursive: true, force: true });
  }

  auditEvents(): any[] {
    const lines = readFileSync(join(this.auditFolder, 'log'), 'utf8').split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  addNode(name: string, labels = {}) {
    const capacity = { cpu: '8', memory: '32Gi', 'nvidia.com/gpu': '10' };
    return this.plane.must('POST', '/api/v1/nodes', {
      metadata: {
        name,
        labels: { 'kubernetes.io/hostname': name, [RESTRICTED_LABEL]: 'a', 'example.com/team': 'a', ...labels },
        annotations: { 'example.com/note': 'a', 'hami.io/mutex.lock': '2026-01-01T00:00:00Z,tenant,own' },
      },
      spec: { taints: [{ key: 'dedicated', effect: 'NoSchedule' }] },
      status: { capacity, allocatable: capacity, conditions: [{ type: 'Ready', status: 'True' }] },
    });
  }

  private async addTenantPod(name: string, nodeName?: string) {
    const source = { resourceClaimTemplateName: 'gpu' };
    const resources = { requests: { cpu: '100m' }, limits: { cpu: '1', 'example.com/gpu': '1' } };
    await this.plane.must('POST', `${TENANT}/pods`, {
      metadata: { name, labels: { app: 'web' }, annotations: { 'example.com/note': 'a' } },
      spec: {
        nodeName,
        containers: [{ ...podSpec().containers[0], resources }],
        resourceClaims: [{ name: 'gpu', ...(this.minor >= 31 ? source : { source }) }],
      },
    });
  }

  async addNamespace(name: string, labels = {}) {
    await this.createIfAbsent('/api/v1/namespaces', { metadata: { name, labels } });
  }

  async addAccount(namespace: string, name: string) {
    await this.addNamespace(namespace);
    await this.createIfAbsent(`/api/v1/namespaces/${namespace}/serviceaccounts`, { metadata: { name } });
  }

  private async createIfAbsent(path: string, object: object) {
    const { status, body } = await this.plane.request('POST', path, object);
    if (status !== 201 && status !== 409) throw new Error(`POST ${path}: ${body.message}`);
  }

  /** Runs a pod of the account on a node, and gives the token that the kubelet would mount in it. */
  async tokenOn(nodeName: string | undefined, namespace: string, serviceAccountName: string, spec = podSpec()) {
    await this.addAccount(namespace, serviceAccountName);
    const pod = await this.plane.must('POST', `/api/v1/namespaces/${namespace}/pods`, {
      metadata: { generateName: 'agent-' },
      spec: { ...spec, nodeName, serviceAccountName },
    });
    return this.plane.podToken(namespace, pod.metadata.name);
  }

  /** What `kubectl create token` gives: a token that names no pod and no node. */
  async unboundToken(namespace: string, account: string): Promise<string> {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${account}/token`;
    return (await this.plane.must('POST', path, { spec: {} })).status.token;
  }

  /** The widest that RBAC gets, so that only a policy can deny anything. */
  async makeClusterAdmin(user: string) {
    await this.plane.must('POST', '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings', {
      metadata: { generateName: 'widened-' },
      roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ kind: 'User', name: user }],
    });
    await eventually(`${user}'s rights`, () => this.can(user, { verb: '*', group: '*', resource: '*' }));
  }

  async can(user: string, resourceAttributes: object, groups: string[] = []): Promise<boolean> {
    const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
    return (await this.plane.must('POST', path, { spec: { user, groups, resourceAttributes } })).status.allowed;
  }

  /** Applies what `build` adds to a chart, and waits until its policies are in force. */
  async install<T>(build: (chart: Chart) => T): Promise<T> {
    const chart = Testing.chart();
    const result = build(chart);
    await this.apply(chart.toJson());
    return result;
  }

  /** The server loads policies in order, so once a policy made last denies, all before it are in force. */
  async apply(objects: readonly object[]) {
    const name = `last-${randomUUID()}`;
    const head = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name } };
    const rule = { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] };
    await this.plane.apply([
      ...objects,
      {
        ...head,
        kind: 'ValidatingAdmissionPolicy',
        spec: {
          matchConstraints: { resourceRules: [{ ...rule, resourceNames: [name] }] },
          validations: [{ expression: 'false' }],
        },
      },
      { ...head, kind: 'ValidatingAdmissionPolicyBinding', spec: { policyName: name, validationActions: ['Deny'] } },
    ]);
    const probe = () => this.plane.request('POST', `${TENANT}/configmaps?dryRun=All`, { metadata: { name } });
    await eventually('the policies', async () => (await probe()).status === 422);
  }
}
