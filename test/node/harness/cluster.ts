import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { binary, NEWEST } from '../../cluster/harness/binaries';
import { eventually } from '../../cluster/harness/process';
import { bundledCli, cli, execute, Result } from '../../support/command';
import { Api, call, podPath } from './api';
import { NODE } from './configuration';
import { Outcome, outcomeOf, podManifest, PodOptions, SHARE } from './pods';

export const NODE_PATH = `/api/v1/nodes/${NODE}`;
/** Of the default release name and namespace. */
export const SCHEDULER_PODS = '/api/v1/pods?labelSelector=app.kubernetes.io/component=hami-scheduler';

/** What a scenario can leave behind, with whatever could block or undo a deletion first. */
const LEFTOVERS = [
  'mutatingwebhookconfigurations,validatingadmissionpolicybindings,validatingadmissionpolicies',
  'deployments,daemonsets,statefulsets,jobs,replicasets',
  'pods',
  'services,secrets,configmaps,serviceaccounts,resourcequotas,limitranges,poddisruptionbudgets,networkpolicies,leases,' +
    'roles,rolebindings,clusterroles,clusterrolebindings,runtimeclasses,priorityclasses,namespaces',
];

/**
 * The one cluster that all scenario files share, one file after another. A file calls `reset` or `install` first.
 * Methods that take `args` take the flags of `synth`, and default to HAMi 2.10.0.
 */
class NodeCluster {
  private readonly folder = clusterFolder();
  readonly kubeconfig = join(this.folder, 'super-admin.conf');
  readonly api = Api.fromKubeconfig(this.kubeconfig);
  private auditStart = 0;

  /** Removes everything that scenarios made, and leaves a node labelled gpu=on that has seen no device plugin. */
  async reset(): Promise<void> {
    const baseline = join(this.folder, 'baseline.json');
    if (!existsSync(baseline)) {
      const objects = await this.objects(LEFTOVERS.join());
      const { labels } = (await this.api.must('GET', NODE_PATH)).metadata;
      writeFileSync(baseline, JSON.stringify({ uids: objects.map(({ metadata }) => metadata.uid), labels }));
    }
    const { uids, labels } = JSON.parse(readFileSync(baseline, 'utf8'));
    for (const kinds of LEFTOVERS) {
      await this.until(`the end of all ${kinds}`, async () => {
        const items = (await this.objects(kinds)).filter(({ metadata }) => !uids.includes(metadata.uid));
        const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
        if (items.length > 0)
          await this.kubectl(['delete', '--now', '--wait=false', '--ignore-not-found', '-f-'], list);
        return items.length === 0;
      });
    }
    await this.kubectl(['delete', '--raw', '/api/v1/namespaces/default/events']);
    await this.resetNode(labels);
    this.auditStart = statSync(join(this.folder, 'log/audit.jsonl')).size;
  }

  /** Resets the cluster, applies what `synth` gives, and waits until a GPU pod can run. */
  async install(args: string[] = []): Promise<void> {
    await this.reset();
    await this.apply(await this.synth(args));
    await this.ready();
  }

  /** The flags that describe an install to `synth`, `diff` or `chart`. */
  inputs(args: string[] = []): string[] {
    return [
      '--kube-version',
      NEWEST,
      ...(args.includes('--hami-version') ? [] : ['--hami-version', '2.10.0']),
      ...args,
    ];
  }

  async synth(args: string[] = []): Promise<string> {
    return stdoutOf(await cli(['synth', ...this.inputs(args)]));
  }

  async apply(manifests: string): Promise<void> {
    await this.kubectl(['apply', '--server-side', '-f-'], manifests);
  }

  /** Runs a command of cdk8s-hami that talks to the cluster, such as `verify`. */
  command(args: string[]): Promise<Result> {
    return bundledCli([...args, '--kubeconfig', this.kubeconfig]);
  }

  /** Throws unless kubectl succeeds. */
  async kubectl(args: string[], stdin?: string): Promise<string> {
    const env = { KUBECONFIG: this.kubeconfig, KUBECACHEDIR: join(this.folder, 'cache') };
    return stdoutOf(await execute(binary('kubectl', NEWEST), args, { stdin, env }));
  }

  /** Waits until every Deployment, DaemonSet and Job is done, and no old pod is left. */
  async rolledOut(): Promise<void> {
    await this.until('the rollout', async () => {
      const [deployments, daemonSets, jobs, pods] = await Promise.all(
        ['/apis/apps/v1/deployments', '/apis/apps/v1/daemonsets', '/apis/batch/v1/jobs', '/api/v1/pods'].map((path) =>
          this.api.list(path),
        ),
      );
      const all = (wanted: number, ...counts: number[]) => counts.every((count = 0) => count === wanted);
      return (
        [...deployments, ...daemonSets].every((it) => it.status.observedGeneration === it.metadata.generation) &&
        deployments.every(({ spec, status: it }) =>
          all(spec.replicas, it.replicas, it.updatedReplicas, it.readyReplicas),
        ) &&
        daemonSets.every(({ status: it }) =>
          all(it.desiredNumberScheduled, it.updatedNumberScheduled, it.numberReady),
        ) &&
        jobs.every(({ status }) => status.succeeded) &&
        pods.every(({ metadata }) => !metadata.deletionTimestamp)
      );
    });
  }

  /** Waits for the rollout, for the webhook to answer, and for the kubelet and the leader to know the cards. */
  async ready(): Promise<void> {
    await this.rolledOut();
    await this.until('the webhook', async () => {
      const { spec } = await this.dryRun({ limits: SHARE });
      return spec.schedulerName !== 'default-scheduler';
    });
    await this.until('the cards to be registered', async () => {
      const { status } = await this.api.must('GET', NODE_PATH);
      const metrics = await call(`http://${(await this.leader()).status.podIP}:9395/metrics`);
      return Number(status.allocatable['nvidia.com/gpu']) > 0 && metrics.body.includes('hami_gpu_memory_limit_bytes');
    });
  }

  /** The scheduler pod that has labelled itself the leader. */
  leader(): Promise<any> {
    return this.until('a leader', async () => {
      const pods = await this.api.list(`${SCHEDULER_PODS},hami.io/scheduler-role=leader`);
      return pods.find(({ metadata }) => !metadata.deletionTimestamp);
    });
  }

  /** The pod as admission leaves it. Throws the denial, if there is one. */
  dryRun(options: PodOptions): Promise<any> {
    const pod = podManifest(options);
    return this.api.must('POST', `/api/v1/namespaces/${pod.metadata.namespace}/pods?dryRun=All`, pod);
  }

  /** Throws the denial, if there is one. */
  createPod(options: PodOptions): Promise<any> {
    const pod = podManifest(options);
    return this.api.must('POST', `/api/v1/namespaces/${pod.metadata.namespace}/pods`, pod);
  }

  /** Creates a pod, and waits until it runs, has failed, or is found unschedulable. */
  async runPod(options: PodOptions): Promise<Outcome> {
    const { metadata } = await this.createPod(options);
    return this.until(`an outcome for the pod ${metadata.name}`, () => outcomeOf(this.api, metadata));
  }

  /** Frees its share at once, without waiting for the container to stop. */
  async deletePod({ metadata }: any): Promise<void> {
    await this.api.must('DELETE', `${podPath(metadata)}?gracePeriodSeconds=0`);
  }

  /** Returns once pods can be created in it. */
  async createNamespace(name: string, labels: Record<string, string> = {}): Promise<void> {
    await this.api.must('POST', '/api/v1/namespaces', { metadata: { name, labels } });
    await this.until('its ServiceAccount', () => this.api.find(`/api/v1/namespaces/${name}/serviceaccounts/default`));
  }

  /** The audit events of HAMi's ServiceAccounts since the last reset. */
  requestsOfHami(): any[] {
    const lines = readFileSync(join(this.folder, 'log/audit.jsonl')).subarray(this.auditStart).toString().split('\n');
    return lines
      .slice(0, -1)
      .filter((line) => /"username":"system:serviceaccount:[^"]*hami/.test(line))
      .map((line) => JSON.parse(line));
  }

  /** Those that RBAC, an admission policy or a webhook refused, one line each. */
  denials(): string[] {
    return this.requestsOfHami()
      .filter(({ responseStatus: it }) => it?.code === 403 || /denied (the )?request/.test(it?.message))
      .map(({ user, verb, requestURI, responseStatus: it }) => `${user.username} ${verb} ${requestURI}: ${it.message}`);
  }

  /** Polls until the probe gives something truthy. If it never does, the error describes the cluster. */
  async until<T>(what: string, probe: () => Promise<T> | T, seconds?: number): Promise<NonNullable<T>> {
    try {
      return await eventually(what, probe, seconds);
    } catch (error) {
      const reports = [
        ['get', 'pods', '-A', '-o', 'wide'],
        ['events', '-A', '--types=Warning'],
        ['logs', '-n', 'kube-system', '-l', 'hami.io/webhook=ignore', '--all-containers', '--prefix', '--tail=8'],
      ].map((args) => this.kubectl(args).catch(String));
      throw new Error([(error as Error).message, ...(await Promise.all(reports))].join('\n'));
    }
  }

  private async objects(kinds: string): Promise<any[]> {
    const { items } = JSON.parse((await this.kubectl(['get', kinds, '-A', '-o', 'json'])) || '{"items":[]}');
    // The control plane makes its own accounts and settings when it first needs them.
    return items.filter(({ metadata }: any) => !/^(default|kube-root-ca\.crt|.*-controller)$/.test(metadata.name));
  }

  /** A kubelet remembers a plugin's resources for five minutes, and the Node's status keeps them for good. */
  private async resetNode(ownLabels: Record<string, string>): Promise<void> {
    const stopped = join(this.folder, randomUUID());
    writeFileSync(join(this.folder, 'restart-kubelet'), `${stopped}\n`);
    await this.until('the kubelet to stop', () => existsSync(stopped));
    const { metadata, status } = await this.api.must('GET', NODE_PATH);
    const without = (map: object, pattern: RegExp) =>
      Object.fromEntries(Object.keys(map).flatMap((key) => (pattern.test(key) ? [[key, null]] : [])));
    await this.api.must('PATCH', NODE_PATH, {
      metadata: {
        labels: { ...without(metadata.labels, /./), ...ownLabels, gpu: 'on' },
        annotations: without(metadata.annotations, /^(?!volumes\.kubernetes\.io)/),
      },
      spec: { taints: null, unschedulable: null },
    });
    const extended = without(status.capacity, /\//);
    // The new kubelet puts its own version back, which shows that it is up.
    const cleared = { capacity: extended, allocatable: extended, nodeInfo: { kubeletVersion: '' } };
    await this.api.must('PATCH', `${NODE_PATH}/status`, { status: cleared });
    await this.until('the kubelet to start', async () => {
      const { spec, status } = await this.api.must('GET', NODE_PATH);
      const isReady = status.conditions.some((it: any) => it.type === 'Ready' && it.status === 'True');
      return status.nodeInfo.kubeletVersion && isReady && !spec.taints;
    });
  }
}

function clusterFolder(): string {
  if (process.env.NODE_CLUSTER) return process.env.NODE_CLUSTER;
  throw new Error(
    'These tests need the cluster that `npm run test:node` starts. Give it the name of a file to run one.',
  );
}

function stdoutOf({ code, stdout, stderr }: Result): string {
  if (code !== 0) throw new Error(`Exit ${code}: ${stderr}`);
  return stdout;
}

export const cluster = new NodeCluster();
