// Real Prometheus scrapes stand-ins for HAMi's exporters as the ServiceMonitors say, and a real API server.
import { once } from 'node:events';
import { createServer, Server } from 'node:http';
import { AddressInfo } from 'node:net';
import { checkManifests } from '../../../src';
import { HAMI_RELEASES } from '../../../src/hami/releases';
import { fromProps, Install } from '../../support/hami';
import { ControlPlane } from '../harness/control-plane';
import { defineCustomKinds } from '../harness/custom-kinds';
import { eventually, freePorts } from '../harness/process';
import { prometheusBinary } from '../harness/prometheus';
import { formatSeries, GIB, Labels, monitorPage, NODES, Sample, schedulerPage, scrapeOf } from './series';

const MINORS = HAMI_RELEASES.map(({ minor }) => minor);
const installs = new Map<string, Install>();
const pages = new Map<string, Sample[]>();
let plane: ControlPlane;
let exporter: Server;
let prometheus: string;

/** The parts of the Prometheus Operator's scrape config that decide a series' labels. */
function scrapeConfig(minor: string, component: string, pods: [pod: string, node: string, page: Sample[]][]) {
  const { endpoint, job, namespace } = scrapeOf(installs.get(minor)!, component);
  const targets = pods.map(([pod, node, page]) => {
    const path = `/${minor}/${pod}`;
    pages.set(path, page);
    const discovered = { __meta_kubernetes_pod_node_name: node, __meta_kubernetes_pod_ready: 'true' };
    return {
      targets: [`127.0.0.1:${(exporter.address() as AddressInfo).port}`],
      labels: { __metrics_path__: path, ...discovered, job, namespace, pod, instance: pod, container: component },
    };
  });
  return {
    job_name: job,
    honor_labels: endpoint.honorLabels,
    static_configs: targets,
    relabel_configs: endpoint.relabelings?.map(({ action, sourceLabels, targetLabel }: any) => ({
      action,
      source_labels: sourceLabels,
      target_label: targetLabel,
    })),
  };
}

async function api(path: string, parameters: Labels): Promise<any> {
  const reply: any = await (await fetch(`${prometheus}/api/v1/${path}?${new URLSearchParams(parameters)}`)).json();
  if (reply.status !== 'success') throw new Error(`${JSON.stringify(parameters)}: ${reply.error}`);
  return reply.data;
}

const query = async (expr: string): Promise<any[]> => (await api('query', { query: expr })).result;

beforeAll(async () => {
  const program = prometheusBinary('prometheus');
  plane = await ControlPlane.start();
  await plane.must('POST', '/api/v1/namespaces/default/serviceaccounts', { metadata: { name: 'default' } });
  exporter = createServer(({ url = '' }, response) =>
    response.end(
      pages
        .get(url)
        ?.map((each) => `${formatSeries(each)} ${each.value}\n`)
        .join(''),
    ),
  ).listen(0, '127.0.0.1');
  await once(exporter, 'listening');
  const scrape_configs: object[] = MINORS.flatMap((minor) => {
    const release = `hami-${minor.replace('.', '-')}`;
    installs.set(minor, fromProps({ release, hamiVersion: minor, monitoring: { alerts: true, dashboard: true } }));
    return [
      scrapeConfig(
        minor,
        'scheduler',
        ['a', 'b'].map((pod) => [pod, 'control', schedulerPage(minor)]),
      ),
      scrapeConfig(
        minor,
        'device-plugin',
        NODES.map((node) => [node, node, monitorPage(minor, node)]),
      ),
    ];
  });
  scrape_configs.push({
    job_name: 'apiserver',
    scheme: 'https',
    authorization: { credentials: plane.tokens.admin },
    tls_config: { ca_file: plane.caFile },
    static_configs: [{ targets: [new URL(plane.url).host] }],
    metric_relabel_configs: [{ action: 'keep', source_labels: ['__name__'], regex: 'apiserver_admission_webhook_.*' }],
  });
  const [port] = await freePorts(1);
  prometheus = `http://127.0.0.1:${port}`;
  plane.spawn(program, [
    `--config.file=${plane.write('prometheus.json', JSON.stringify({ global: { scrape_interval: '2s' }, scrape_configs }))}`,
    `--storage.tsdb.path=${plane.folder}/prometheus`,
    `--web.listen-address=127.0.0.1:${port}`,
  ]);
  await eventually('every target', async () => (await query('up == 1')).length === pages.size + 1);
});

afterAll(async () => {
  await plane?.stop();
  exporter?.close();
});

describe.each(MINORS)('the dashboard of HAMi %s', (minor) => {
  const dashboard = () => {
    const { data } = installs
      .get(minor)!
      .all('ConfigMap')
      .find(({ metadata }) => metadata.labels.grafana_dashboard);
    return JSON.parse(Object.values<string>(data)[0]);
  };

  /** Each panel's lines as Grafana would name them, with their values. */
  async function lines(variables: Labels): Promise<Record<string, Record<string, number>>> {
    const panels: Record<string, Record<string, number>> = {};
    for (const { title, targets = [] } of dashboard().panels) {
      for (const { expr, legendFormat } of targets) {
        const results = await query(expr.replace(/\$(\w+)/g, (_: string, name: string) => variables[name]));
        if (variables.node === '.*') expect([expr, results.length]).not.toEqual([expr, 0]);
        for (const { metric, value } of results) {
          const name = legendFormat.replace(/{{(\w+)}}/g, (_: string, label: string) => metric[label]);
          (panels[title] ??= {})[name] = Number(value[1]);
        }
      }
    }
    return panels;
  }

  test('has data in every query, and counts two replicas once', async () => {
    const panels = await eventually('a whole scrape', () => lines({ node: '.*', namespace: '.*' }), 20);
    expect(JSON.stringify(panels)).not.toContain('undefined');
    expect(panels).toMatchObject({
      Cards: { cards: 4 },
      'Memory capacity': { capacity: 160 * GIB },
      'Memory booked': { booked: 10 / 160 },
      'Memory by node': {
        'gpu-1 capacity': 80 * GIB,
        'gpu-1 booked': 10 * GIB,
        'gpu-1 used': 4 * GIB,
        'gpu-2 used': 0,
      },
      'Cores by card': { 'gpu-1 GPU-gpu-1-0 booked': 30, 'gpu-1 GPU-gpu-1-0 used': 20 },
      'Memory by namespace': { 'team booked': 10 * GIB, 'team used': 4 * GIB },
      'Memory by pod': { 'team trainer booked': 10 * GIB, 'team trainer used': 4 * GIB },
    });
  });

  test('offers the nodes and namespaces, and narrows to one', async () => {
    const offered = [];
    for (const { query: text } of dashboard().templating.list.slice(1)) {
      const [, series, label] = /^label_values\((.*), (\w+)\)$/.exec(text)!;
      offered.push(await api(`label/${label}/values`, { 'match[]': series }));
    }
    expect(offered).toEqual([NODES, ['team']]);
    const panels = await lines({ node: 'gpu-2', namespace: '.*' });
    expect([panels.Cards, panels['Memory by pod']]).toEqual([{ cards: 2 }, undefined]);
  });
});

const podWith = (resources: object) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'a', namespace: 'default' },
  spec: { containers: [{ name: 'main', image: 'a/b', resources }] },
});
const create = (pod: object) => plane.request('POST', '/api/v1/namespaces/default/pods?dryRun=All', pod);

test('the API server refuses exactly the amounts that gpu-amount says it refuses', async () => {
  const memory = (amount: unknown) => ({ 'nvidia.com/gpumem': amount });
  for (const resources of [
    ...[4000, '3k', '8Gi', '3000m', '8GB', '500m', 0.5, -1, 0].map((amount) => ({ limits: memory(amount) })),
    { requests: memory(4000) },
    { limits: memory(4000), requests: memory(2000) },
    { limits: memory(4000), requests: memory('4k') },
  ]) {
    const findings = checkManifests([podWith(resources)], { hamiVersion: '2.10' });
    const isRefused = findings.some(({ message }) => message.includes('API server'));
    expect([resources, (await create(podWith(resources))).status >= 400]).toEqual([resources, isRefused]);
  }
});

test("the webhook's alert sees a real API server fail to call it", async () => {
  const install = installs.get('2.11')!;
  const { rules } = install.find('PrometheusRule').spec.groups[0];
  const { expr } = rules.find(({ alert }: any) => alert === 'HamiWebhookRejectingPods');
  await defineCustomKinds(plane);
  // No pod runs, so the webhook's Service has no endpoints.
  await plane.apply(install.objects);
  expect(await query(expr)).toEqual([]);
  const gpuPod = podWith({ limits: { 'nvidia.com/gpu': 1 } });
  const counted = (series: string) => async () => {
    await create(gpuPod);
    return (await query(`(${expr}) and on () ${series}`)).length > 0;
  };
  await eventually('rejections', counted('apiserver_admission_webhook_rejection_count'));

  const [, failsOpen] = expr.split('\nor\n');
  const configuration = structuredClone(install.find('MutatingWebhookConfiguration'));
  configuration.webhooks[0].failurePolicy = 'Ignore';
  await plane.apply([configuration]);
  await eventually('calls that fail open', counted(`(${failsOpen})`));
});
