import { bundledCli, cli } from '../../support/command';
import { KUBE_VERSION, parseManifests } from '../../support/hami';
import { blocksIn } from '../../support/pages';
import { ControlPlane } from '../harness/control-plane';
import { eventually } from '../harness/process';

export const ADMISSION = '/apis/admissionregistration.k8s.io/v1';
export const RBAC = '/apis/rbac.authorization.k8s.io/v1';

/** The one server that the suites share. Each suite has a release of its own. */
export class Live {
  plane!: ControlPlane;

  async start() {
    // The stand-in for the webhook listens on any free port, and poses as a node port.
    const flags = ['--service-node-port-range=1024-65535'];
    this.plane = await ControlPlane.start({ flags, users: { reader: [], stranger: [] } });
    const rules = [
      {
        apiGroups: [''],
        resources: ['configmaps', 'namespaces', 'nodes', 'pods', 'resourcequotas', 'services', 'serviceaccounts'],
      },
      {
        apiGroups: [
          ...['apps', 'batch', 'policy', 'cert-manager.io', 'monitoring.coreos.com'],
          ...['admissionregistration', 'rbac.authorization', 'networking', 'node', 'discovery', 'resource'].map(
            (name) => `${name}.k8s.io`,
          ),
        ],
        resources: ['*'],
      },
    ];
    await this.grant(
      'reader',
      rules.map((rule) => ({ ...rule, verbs: ['get', 'list'] })),
    );
  }

  async grant(user: string, rules: object[], name = user) {
    const [apiVersion, metadata] = ['rbac.authorization.k8s.io/v1', { name }];
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name };
    await this.plane.apply([
      { apiVersion, kind: 'ClusterRole', metadata, rules },
      { apiVersion, kind: 'ClusterRoleBinding', metadata, roleRef, subjects: [{ kind: 'User', name: user }] },
    ]);
  }

  run(args: string[], user = 'admin', env = {}) {
    return bundledCli([...args, '--kubeconfig', this.plane.kubeconfigFor(this.plane.tokens[user])], { env });
  }

  async json(args: string[], user?: string, env?: object) {
    const { code, stdout, stderr } = await this.run([...args, '--format', 'json'], user, env);
    if (!stdout) throw new Error(`${args[0]} exited with ${code}: ${stderr}`);
    return { code, ...JSON.parse(stdout) };
  }

  createNamespace(name: string) {
    return this.plane.must('POST', '/api/v1/namespaces', { metadata: { name } });
  }

  /** Does what certgen's second Job does. */
  async injectCa(webhook: string, pem: string) {
    const path = `${ADMISSION}/mutatingwebhookconfigurations/${webhook}`;
    const configuration = await this.plane.must('GET', path);
    for (const { clientConfig } of configuration.webhooks) clientConfig.caBundle = btoa(pem);
    await this.plane.must('PUT', `${path}?fieldManager=kube-webhook-certgen`, configuration);
  }

  /** Every object's version, but for the Lease that the API server itself renews. */
  async resourceVersions(): Promise<string[]> {
    const listed = await this.plane.kubectl(['api-resources', '--verbs=list,watch', '-o', 'name']);
    const kinds = listed.stdout.split('\n').filter((kind) => kind && !kind.startsWith('leases.'));
    const template =
      '{range .items[*]}{.kind} {.metadata.namespace}/{.metadata.name} {.metadata.resourceVersion}{"\\n"}{end}';
    return (await this.plane.kubectl(['get', kinds.join(), '-A', '-o', `jsonpath=${template}`])).stdout.split('\n');
  }

  /** Admission and authorisation learn of a change a moment later, so this asks until the assertion holds. */
  settled(assertion: () => Promise<void>) {
    return eventually('the server to settle', () => assertion().then(() => true), 40);
  }
}

/** The rules of the role that a page of the manual prints. */
export function rulesIn(page: string): any[] {
  return parseManifests(blocksIn(`docs/${page}`, 'yaml')[0])[0].rules;
}

export function inputs(release: string, ...settings: string[]): string[] {
  return [
    '--kube-version',
    KUBE_VERSION,
    '--release',
    release,
    '-n',
    release,
    ...settings.flatMap((each) => ['--set', each]),
  ];
}

export async function manifests(args: string[]): Promise<string> {
  const { code, stdout, stderr } = await cli(['synth', ...args]);
  if (code !== 0) throw new Error(stderr);
  return stdout;
}
