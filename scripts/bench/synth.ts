import { cpSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { MAX_HELPERS } from '../../src/cli/fleet-threads';
import { binary } from '../../test/cluster/harness/binaries';
import { bundleCommand, COMMAND } from '../bundle';
import { MACHINE, ms, printTable, race, Workbench } from './measure';

const HELM_VERSION = '3.19.0';
const SINGLE_ROUNDS = 21;
const FLEET_ROUNDS = 5;
const VALUES = `devicePlugin:
  tolerations: [{ key: dedicated, operator: Exists }]
scheduler:
  defaultSchedulerPolicy: { gpuSchedulerPolicy: binpack }
`;

interface Cluster {
  readonly name: string;
  readonly kubeVersion: string;
  readonly replicas: number;
  readonly splitCount: number;
}

/** They differ in version, namespace, replicas and device config, so that no cache of whole objects could serve them. */
function clusters(count: number): Cluster[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `cluster-${index}`,
    kubeVersion: `v1.${30 + (index % 5)}.3`,
    replicas: 1 + (index % 3),
    splitCount: 4 + (index % 7),
  }));
}

function fleetFile(count: number): string {
  const entries = clusters(count).map(({ name, kubeVersion, replicas, splitCount }) => {
    const values = JSON.stringify({ scheduler: { replicas }, devicePlugin: { deviceSplitCount: splitCount } });
    return `  ${name}: { kubeVersion: ${kubeVersion}, namespace: ${name}, values: [${values}] }\n`;
  });
  return `values: [values.yaml]\nclusters:\n${entries.join('')}`;
}

function times(ratio: number): string {
  return `${ratio.toFixed(1)} times`;
}

function helmCommand(chart: string): [string, ...string[]] {
  return [binary('helm', HELM_VERSION), 'template', 'hami', chart, '-f', 'values.yaml'];
}

function helmTemplate(bench: Workbench, chart: string): (...flags: string[]) => number {
  const [helm, ...args] = helmCommand(chart);
  return (...flags) => bench.run(helm, [...args, ...flags]);
}

function oneCluster(bench: Workbench, chart: string): string[][] {
  const template = helmTemplate(bench, chart);
  const uncached = join(bench.folder, 'uncached');
  cpSync(dirname(COMMAND), uncached, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  const target = ['--kube-version', 'v1.34.3', '-n', 'kube-system'];
  const synth = (command: string): number =>
    bench.run(process.execPath, [command, 'synth', '-f', 'values.yaml', ...target]);
  const { helm, ...ours } = race(SINGLE_ROUNDS, {
    helm: () => template(...target),
    'One cluster': () => synth(COMMAND),
    'The same, without the code cache': () => synth(join(uncached, 'cdk8s-hami.js')),
    'Node.js doing nothing': () => bench.run(process.execPath, ['--eval', '']),
  });
  return Object.entries(ours).map(([name, time]) => [name, ms(time), ms(helm), `${times(time / helm)} Helm's time`]);
}

function fleets(bench: Workbench, chart: string): string[][] {
  const template = helmTemplate(bench, chart);
  const helmFlags = ({ name, kubeVersion, replicas, splitCount }: Cluster, folder: string): string[] => {
    const set = `scheduler.replicas=${replicas},devicePlugin.deviceSplitCount=${splitCount}`;
    return ['--set', set, '--kube-version', kubeVersion, '-n', name, '--output-dir', `${folder}/${name}`];
  };
  const cores = Math.min(availableParallelism(), MAX_HELPERS + 1);
  const helmOnAllCores = (round: number): number => {
    const lines = clusters(100).map((cluster) => helmFlags(cluster, `spread-${round}`).join(' '));
    bench.write('flags', lines.join('\n'));
    return bench.run('xargs', ['-a', 'flags', '-L', '1', '-P', String(cores), ...helmCommand(chart)]);
  };
  for (const count of [100, 1000]) bench.write(`${count}.yaml`, fleetFile(count));
  let peakMib = 0;
  const synth = (count: number, round: number): number => {
    const cost = bench.costOfNode([COMMAND, 'synth', '--fleet', `${count}.yaml`, '-o', `out-${count}-${round}`]);
    peakMib = Math.max(peakMib, cost.peakMib);
    return cost.wallMs;
  };
  const { helm, spread, hundred, thousand } = race(FLEET_ROUNDS, {
    helm: (round) =>
      clusters(100).reduce((total, cluster) => total + template(...helmFlags(cluster, `helm-${round}`)), 0),
    spread: helmOnAllCores,
    hundred: (round) => synth(100, round),
    thousand: (round) => synth(1000, round),
  });
  const growth = `${times(thousand / hundred)} the time of 100, in ${Math.round(peakMib)} MiB`;
  return [
    ['100 clusters', ms(hundred), ms(helm), `${times(helm / hundred)} as fast as Helm`],
    [
      `The same, with ${cores} Helm runs at a time`,
      ms(hundred),
      ms(spread),
      `${times(spread / hundred)} as fast as Helm`,
    ],
    ['1,000 clusters', ms(thousand), 'not run', growth],
  ];
}

/** Whole processes of the command against `helm template` on HAMi's own chart. Prints the table of docs/performance.md. */
export async function benchSynth(chart: string): Promise<void> {
  await bundleCommand();
  Workbench.with((bench) => {
    bench.write('values.yaml', VALUES);
    printTable(['Run', 'cdk8s-hami', 'Helm', 'Ratio'], [...oneCluster(bench, chart), ...fleets(bench, chart)]);
  });
  const version = /^version: *(\S+)/m.exec(readFileSync(join(chart, 'Chart.yaml'), 'utf8'))?.[1];
  console.log(`Measured on ${MACHINE}, Helm ${HELM_VERSION} and HAMi's chart ${version}.`);
}
