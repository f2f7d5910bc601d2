import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { compare } from '../../src/diff/compare';
import { formatDiff } from '../../src/diff/text';
import { cli, scratch } from '../support/command';
import { EXTENDER, fromValues, Install, KUBE_VERSION, PLUGIN } from '../support/hami';

const DIFF = ['diff', '--kube-version', KUBE_VERSION];
const RBAC = 'rbac.authorization.k8s.io';

let generated: Install;
beforeAll(async () => void (generated = await fromValues({})));

function edited(change: (install: Install) => unknown): any[] {
  const install = new Install(structuredClone(generated.objects));
  change(install);
  return install.objects;
}

/** The report for going from edited manifests to the generated ones. */
const from = (change: (install: Install) => unknown) => compare({ before: edited(change), after: generated.objects });
const to = (change: (install: Install) => unknown) => compare({ before: generated.objects, after: edited(change) });
const fields = (report: ReturnType<typeof compare>) => report.changed.flatMap((change) => change.fields);
const between = (kind: string, before: object, after: object) => {
  const object = (rest: object) => ({ apiVersion: 'v1', kind, metadata: { name: 'a', namespace: 'b' }, ...rest });
  return compare({ before: [object(before)], after: [object(after)] });
};
const deviceConfig = (install: Install) => install.find('ConfigMap', 'hami-scheduler-device').data;
const schedulerService = (install: Install) => install.find('Service', 'hami-scheduler').spec;

describe('means the same', () => {
  test.each<[string, (install: Install) => unknown]>([
    [
      'an injected caBundle',
      ({ webhooks }) => webhooks.forEach(({ clientConfig }) => (clientConfig.caBundle = 'Q0E=')),
    ],
    [
      'a stated default',
      (install) => Object.assign(install.pod(PLUGIN), { hostNetwork: false, dnsPolicy: 'ClusterFirst' }),
    ],
    ['an omitted default', (install) => delete install.find('Deployment').spec.strategy],
    [
      'null and empty fields',
      (install) => Object.assign(install.pod(EXTENDER), { tolerations: [], nodeSelector: null }),
    ],
    ['an allocated address', (install) => (schedulerService(install).clusterIP = '192.0.2.1')],
    [
      'status and versions',
      (install) => (Object.assign(install.find('Deployment'), { status: { replicas: 1 } }).metadata.uid = 'x'),
    ],
    [
      "Flux's labels",
      (install) => (install.find('DaemonSet').metadata.labels['kustomize.toolkit.fluxcd.io/name'] = 'a'),
    ],
    [
      'a config file that is written another way',
      (install) =>
        (deviceConfig(install)['device-config.yaml'] =
          `# Hello\n${JSON.stringify(install.file('device-config.yaml'))}`),
    ],
    [
      'rules that are grouped another way',
      (install) => {
        const role = install.find('ClusterRole', 'hami-scheduler');
        role.rules = role.rules.flatMap((rule: any) => rule.verbs.map((verb: string) => ({ ...rule, verbs: [verb] })));
      },
    ],
  ])('%s', (_, change) => {
    expect(formatDiff(from(change))).toBe('No differences.\n');
  });

  test('any order of objects, keys and unordered lists', () => {
    const unordered =
      /^(env|volumes|volumeMounts|ports|containers|rules|verbs|resources|subjects|webhooks|operations|)$/;
    fc.assert(
      fc.property(fc.infiniteStream(fc.nat()), (numbers) => {
        const shuffle = (list: any[]) =>
          list
            .map((item) => [numbers.next().value, item])
            .sort(([a], [b]) => a - b)
            .map(([, item]) => item);
        const scramble = (value: any, name = ''): any => {
          if (Array.isArray(value))
            return (unordered.test(name) ? shuffle(value) : value).map((item) => scramble(item, 'item'));
          if (typeof value !== 'object') return value;
          return Object.fromEntries(shuffle(Object.entries(value)).map(([key, child]) => [key, scramble(child, key)]));
        };
        expect(compare({ before: scramble(generated.objects), after: generated.objects })).toMatchObject({
          differs: false,
          changed: [],
        });
      }),
      { seed: 6, numRuns: 15 },
    );
  });

  test('a reordered pod template, with a note that its pods may restart', () => {
    const report = from((install) => install.pod(PLUGIN).volumes.reverse());
    expect([report.differs, report.notes]).toEqual([false, [expect.stringMatching(/DaemonSet .* may restart/)]]);
  });

  test.each([
    [0.5, '500m', false],
    ['1024Mi', '1Gi', false],
    ['1e3', '1k', false],
    ['1G', '1Gi', true],
    ['1m', '1M', true],
  ])('the quantities %s and %s', (one, other, differs) => {
    const pod = (cpu: unknown) => ({ spec: { containers: [{ name: 'a', resources: { limits: { cpu } } }] } });
    expect(between('Pod', pod(one), pod(other)).differs).toBe(differs);
  });
});

describe('differs', () => {
  test('a change to any one value is seen', () => {
    const leaves = (holder: any): [any, string][] =>
      Object.keys(holder).flatMap((key) =>
        typeof holder[key] === 'object' ? leaves(holder[key]) : [[holder, key] as [any, string]],
      );
    const unseen = generated.objects.flatMap((original) => {
      const object = structuredClone(original);
      return leaves(object).flatMap(([holder, key]) => {
        const value = holder[key];
        holder[key] = typeof value === 'string' ? `${value}x` : typeof value === 'number' ? value + 1 : !value;
        const { differs } = compare({ before: [original], after: [object] });
        holder[key] = value;
        return differs ? [] : `${original.kind} ${key}`;
      });
    });
    expect(unseen).toEqual([]);
  });

  test('a field inside a config file, by its path', () => {
    const report = to((install) => {
      const config = install.file('device-config.yaml');
      config.nvidia.deviceSplitCount = 4;
      deviceConfig(install)['device-config.yaml'] = stringify(config);
    });
    expect(fields(report)).toEqual([
      { path: 'data["device-config.yaml"].nvidia.deviceSplitCount', before: 10, after: 4 },
    ]);
    expect(report.summary.restarts.map(({ object, when }) => [object.kind, when])).toEqual([
      ['Deployment', 'by-hand'],
      ['DaemonSet', 'by-hand'],
    ]);
  });

  test.each([
    ['a.yaml', 'a: 1\n---\nb: 1', 'a: 1\n---\nb: 2'],
    ['a.yaml', 'a: [', 'a: [['],
    ['a.json', '{"a": 1}', '{"a": 1,}'],
    ['a.yaml', 'ports: [{protocol: TCP}]', 'ports: [{}]'],
    ['a.yaml', 'a: {}', 'a: null'],
    ['a.yaml', 'constructor: 1', 'toString: 1'],
    ['run.sh', 'a: b', 'a:  b'],
  ])('the file %s from %j to %j', (name, before, after) => {
    expect(between('ConfigMap', { data: { [name]: before } }, { data: { [name]: after } }).differs).toBe(true);
  });

  test('flags by their names, and a value that becomes the default', () => {
    const report = from((install) => {
      const extender = install.container(EXTENDER);
      extender.command = [
        ...extender.command.map((word: string) => word.replace('=spread', '=binpack')),
        '--profiling',
      ];
      install.webhooks[0].failurePolicy = 'Ignore';
    });
    const command = `spec.template.spec.containers[name=${EXTENDER}].command[]`;
    expect(fields(report)).toEqual([
      { path: command, before: '--gpu-scheduler-policy=binpack', after: '--gpu-scheduler-policy=spread' },
      { path: command, before: '--profiling' },
      { path: 'webhooks[name=vgpu.hami.io].failurePolicy', before: 'Ignore', after: 'Fail' },
    ]);
  });

  test.each([
    ['command', ['a', 'b']],
    ['initContainers', [{ name: 'a' }, { name: 'b' }]],
    ['env', [{ name: 'A' }, { name: 'B', value: '$(A)' }]],
  ])('the order of %s', (name, list) => {
    expect(between('Pod', { spec: { [name]: list } }, { spec: { [name]: list.toReversed() } }).differs).toBe(true);
  });

  test('an empty selector among the peers of a NetworkPolicy', () => {
    const policy = (peer: object) => ({
      spec: { ingress: [{ from: [{ podSelector: { matchLabels: { a: 'b' } }, ...peer }] }] },
    });
    expect(between('NetworkPolicy', policy({}), policy({ namespaceSelector: {} })).differs).toBe(true);
  });

  test('a caBundle that the manifests state', () => {
    expect(fields(to(({ webhooks }) => (webhooks[0].clientConfig.caBundle = 'Q0E=')))).toHaveLength(1);
  });
});

describe('the summary', () => {
  test('gives the way round each immutable field', () => {
    const { immutable } = from((install) => {
      install.find('Deployment').spec.selector.matchLabels.old = 'label';
      install.find('ClusterRoleBinding', 'hami-scheduler').roleRef.name = 'cluster-admin';
      install.all('Job')[0].spec.template.spec.containers[0].image = 'old';
      install.all('Job')[1].spec.backoffLimit = 1;
      schedulerService(install).clusterIP = 'None';
    }).summary;
    expect(immutable.map(({ path, remedy }) => [path, /`(.*?)`/.exec(remedy)![1]])).toEqual([
      ['roleRef', 'kubectl delete clusterrolebinding hami-scheduler'],
      ['spec.clusterIP', 'kubectl delete service hami-scheduler -n kube-system'],
      ['spec.selector', 'kubectl delete deployment hami-scheduler -n kube-system'],
      ['spec.template', expect.stringMatching(/^kubectl delete job hami-admission-create-\w+ -n kube-system$/)],
    ]);
  });

  test('says which pods restart and why, but not for a change of replicas', async () => {
    const restarts = async (values: object) =>
      compare({ before: generated.objects, after: (await fromValues(values)).objects }).summary.restarts;
    const daemonSet = { kind: 'DaemonSet', name: 'hami-device-plugin', namespace: 'kube-system' };
    const tolerations = [{ operator: 'Exists' }];
    expect(await restarts({ devicePlugin: { tolerations } })).toEqual([
      { object: daemonSet, when: 'on-apply', reason: 'changed: tolerations' },
    ]);
    expect(
      await restarts({ devicePlugin: { tolerations, updateStrategy: { type: 'OnDelete', rollingUpdate: null } } }),
    ).toMatchObject([{ when: 'by-hand' }]);
    expect((await restarts({ devices: { nvidia: { deviceSplitCount: 4 } } })).map(({ reason }) => reason)).toEqual(
      Array(2).fill('changed: config files'),
    );
    expect(to((install) => (install.find('Deployment').spec.replicas = 3)).summary.restarts).toEqual([]);
  });

  test('counts effective rights, so one that is granted twice is not lost', () => {
    const { rights } = from((install) => {
      install
        .find('ClusterRole', 'hami-scheduler')
        .rules.push({ apiGroups: [''], resources: ['pods'], verbs: ['delete'] });
      install.find('ClusterRole', 'hami-device-plugin-monitor').rules = [
        { apiGroups: [''], resources: ['pods', 'events'], verbs: ['*'] },
      ];
      delete install.find('Role', 'hami-admission').rules[0].resourceNames;
      install.objects.push({
        ...install.find('ClusterRoleBinding', 'hami-admission'),
        metadata: { name: 'extra' },
        roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'auditor' },
      });
    }).summary;
    expect(rights).toEqual([
      { account: 'kube-system/hami-device-plugin', gained: ['get, patch nodes'], lost: ['* pods', '* events'] },
      {
        account: 'kube-system/hami-admission',
        gained: [],
        lost: [
          'get secrets in kube-system (except get secrets "hami-scheduler-tls" in kube-system)',
          'whatever ClusterRole auditor grants',
        ],
      },
    ]);
  });

  test('tells a node port that closes or moves from one that stays', () => {
    const service = (...nodePorts: (number | undefined)[]) => ({
      spec: { type: 'NodePort', ports: nodePorts.map((nodePort, at) => ({ name: `p${at}`, port: at + 1, nodePort })) },
    });
    const { nodePorts } = between('Service', service(30000, 30001, 30002), service(undefined, 30005)).summary;
    expect(nodePorts.map(({ change, nodePort }) => `${nodePort} ${change}`)).toEqual([
      '30001 closes',
      '30002 closes',
      '30005 opens',
    ]);
    expect(between('Service', service(30000), service(undefined)).differs).toBe(false);
  });
});

describe("a Secret's contents", () => {
  test('are compared, and never shown', () => {
    const report = between(
      'Secret',
      { data: { same: btoa('one'), changed: btoa('hunter2'), gone: btoa('hunter3') } },
      { stringData: { same: 'one', changed: 'hunter4' } },
    );
    expect(fields(report)).toEqual([
      { path: 'data.changed', before: '(hidden)', after: '(hidden)' },
      { path: 'data.gone', before: '(hidden)' },
    ]);
    expect(JSON.stringify(report) + formatDiff(report)).not.toMatch(/hunter|aHVudGVy/);
  });
});

describe('diff --against', () => {
  const run = (objects: object[], ...args: string[]) =>
    cli([...DIFF, '--against', '-', ...args], JSON.stringify(objects));

  test('exits 0 for a folder that synth wrote', async () => {
    const folder = join(scratch(), 'out');
    await cli(['synth', '--kube-version', KUBE_VERSION, '-o', folder]);
    expect(await cli([...DIFF, '--against', folder])).toEqual({ code: 0, stdout: 'No differences.\n', stderr: '' });
  });

  test("puts objects without a namespace into the install's, and passes over hooks and kept objects", async () => {
    const saved = edited((install) => {
      delete install.find('Deployment').metadata.namespace;
      const annotations = { 'helm.sh/hook-delete-policy': 'before-hook-creation,hook-succeeded' };
      install.objects.push({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'hook', annotations } });
      install.objects.push({
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name: 'a', annotations: { 'helm.sh/resource-policy': 'keep' } },
      });
    });
    expect((await run(saved)).code).toBe(0);
  });

  test('passes over the pods and finished Jobs in what kubectl saved, but not over a Job that still runs', async () => {
    const job = (name: string, conditions: object[]) => ({
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name },
      status: { conditions },
    });
    const ownerReferences = [{ kind: 'DaemonSet', name: 'hami-device-plugin' }];
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'plugin-1', ownerReferences } };
    const saved = [...generated.objects, pod, job('done', [{ type: 'Complete', status: 'True' }]), job('runs', [])];
    const { summary } = JSON.parse((await run(saved, '--format', 'json')).stdout);
    expect(summary.leftOver).toEqual([{ kind: 'Job', name: 'runs', namespace: 'kube-system' }]);
  });

  test.each(['*hunter2', '!hunter2', '|hunter2', '>hunter2'])(
    'does not quote the broken value %s of a Secret',
    async (value) => {
      const broken = (kind: string) =>
        `kind: Secret\n---\ndata:\n  password: ${value}\nkind: ${kind}\n---\nkind: Secret\n`;
      expect(await cli([...DIFF, '--against', '-'], broken('Secret'))).toEqual({
        code: 2,
        stdout: '',
        stderr:
          'error: <stdin>:4: This document holds a Secret and is not valid YAML. Check the indentation and quotes.\n',
      });
      expect((await cli([...DIFF, '--against', '-'], broken('ConfigMap'))).stderr).toContain(value);
    },
  );

  test('prints the summary first, folds what repeats, and keeps odd names inert', async () => {
    const saved = edited((install) => {
      for (const binding of install.all('RoleBinding')) binding.metadata.labels['helm.sh/chart'] = 'hami';
      Object.assign(schedulerService(install), { type: 'NodePort' }).ports[0].nodePort = 31998;
      schedulerService(install).ports[1].nodePort = 31993;
      install.container(PLUGIN).image = 'hami:old';
      install.objects.push({
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'a; b\x1b' },
        data: { key: 'c2VjcmV0' },
      });
    });
    const { code, stdout } = await run(saved);
    expect(code).toBe(1);
    expect(stdout).toMatchInlineSnapshot(`
     "0 new, 6 changed, 1 left over.

     Pods that restart:
       DaemonSet kube-system/hami-device-plugin (changed: image)

     Node ports that close:
       31998: port http of Service kube-system/hami-scheduler
       31993: port monitor of Service kube-system/hami-scheduler

     Left over, which an apply does not delete:
       Secret kube-system/a; b\\u001b: kubectl delete secret 'a; b\\u001b' -n kube-system

     Changed:
       On 4 objects: - metadata.labels["helm.sh/chart"]: "hami"
       RoleBinding kube-system/hami-scheduler (only as above)
       RoleBinding kube-system/hami-scheduler-auth-reader (only as above)
       Service kube-system/hami-scheduler
         - spec.ports[name=http].nodePort: 31998
         - spec.ports[name=monitor].nodePort: 31993
         ~ spec.type: "NodePort" -> "ClusterIP"
       RoleBinding default/hami-device-plugin-events (only as above)
       DaemonSet kube-system/hami-device-plugin
         ~ spec.template.spec.containers[name=device-plugin].image: "hami:old" -> "docker.io/projecthami/hami:v2.11.0"
       RoleBinding kube-system/hami-admission (only as above)
     "
    `);
  });

  test('shows the place where two long values part', () => {
    const text = (middle: string) => ({ data: { a: `${'x'.repeat(500)}${middle}${'y'.repeat(500)}` } });
    expect(formatDiff(between('ConfigMap', text('OLD'), text('NEW')))).toMatch(
      /: \.\.\.x+OLDy+\.\.\. -> \.\.\.x+NEWy+\.\.\.\n/,
    );
  });

  test.each([
    [['--against', 'missing.yaml'], '', /Cannot read missing\.yaml/],
    [['--against', '-'], '', /No Kubernetes objects in <stdin>/],
    [['--against', '-'], 'a: [', /<stdin>:1: Not valid YAML/],
    [['--against', '-'], '# One\nkind: Pod', /<stdin>:2: This document lacks/],
    [['--against', '-', '-f', '-'], '', /only once/],
    [['--against', '-', '--kubeconfig', 'a'], '', /cannot be used with option '--kubeconfig/],
    [['--request-timeout', '0'], '', /number of seconds/],
  ])('refuses %j with input %j', async (args, stdin, message) => {
    expect(await cli([...DIFF, ...args], stdin)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});
