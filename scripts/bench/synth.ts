import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { binary } from '../../test/cluster/harness/binaries';
import { bundleCommand, COMMAND } from '../bundle';

const HELM_VERSION = '3.19.0';
const SINGLE_ROUNDS = 21;
const FLEET_ROUNDS = 5;
const VALUES = `devicePlugin:
  tolerations: [{ key: dedicated, operator: Exists }]
scheduler:
  defaultSchedulerPolicy: { gpuSchedulerPolicy: binpack }
`;
const RECORD_PEAK = `process.on('exit', () => require('node:fs').appendFileSync('peaks', process.resourceUsage().maxRSS + '\\n'));`;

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

/** Median wall times in milliseconds. The contenders take turns, so that a busy moment slows all alike. */
function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, (round: number) => void>,
): Record<Name, number> {
  const runs = Object.entries<(round: number) => void>(contenders).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { run, times } of runs) {
      const start = performance.now();
      run(round);
      times.push(performance.now() - start);
    }
  }
  const medians = runs.map(({ name, times }) => [name, times.toSorted((a, b) => a - b)[Math.floor(rounds / 2)]]);
  return Object.fromEntries(medians);
}

function measure(folder: string, chart: string): string[][] {
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined, KUBECONFIG: '/dev/null' };
  const execute = (program: string, args: readonly string[]): void => {
    const { status, stderr, error } = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  };
  const node = (...args: string[]): void => execute(process.execPath, args);
  const helmBinary = binary('helm', HELM_VERSION);
  const helm = (...args: string[]): void => execute(helmBinary, ['template', 'hami', chart, ...args]);
  const uncached = join(folder, 'uncached');
  cpSync(dirname(COMMAND), uncached, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  const inputs = {
    'values.yaml': VALUES,
    '100.yaml': fleetFile(100),
    '1000.yaml': fleetFile(1000),
    'peak.js': RECORD_PEAK,
  };
  for (const [name, text] of Object.entries(inputs)) writeFileSync(join(folder, name), text);

  const single = ['-f', 'values.yaml', '--kube-version', 'v1.34.3', '-n', 'kube-system'];
  const one = race(SINGLE_ROUNDS, {
    helm: () => helm(...single),
    ours: () => node(COMMAND, 'synth', ...single),
    uncached: () => node(join(uncached, 'cdk8s-hami.js'), 'synth', ...single),
    bare: () => node('--eval', ''),
  });
  const fleet = (count: number, round: number): string[] => [
    COMMAND,
    'synth',
    '--fleet',
    `${count}.yaml`,
    '-o',
    `out-${count}-${round}`,
  ];
  const many = race(FLEET_ROUNDS, {
    helm: (round) => {
      for (const { name, kubeVersion, replicas, splitCount } of clusters(100)) {
        const set = `scheduler.replicas=${replicas},devicePlugin.deviceSplitCount=${splitCount}`;
        const output = `helm-${round}/${name}`;
        helm('-f', 'values.yaml', '--set', set, '--kube-version', kubeVersion, '-n', name, '--output-dir', output);
      }
    },
    hundred: (round) => node(...fleet(100, round)),
    thousand: (round) => node('--require', './peak.js', ...fleet(1000, round)),
  });
  const peakKiB = Math.max(...readFileSync(join(folder, 'peaks'), 'utf8').trim().split('\n').map(Number));

  const ms = (time: number): string => `${Math.round(time).toLocaleString('en')} ms`;
  const times = (ratio: number): string => `${ratio.toFixed(1)} times`;
  return [
    ['One cluster', ms(one.ours), ms(one.helm), `${times(one.ours / one.helm)} Helm's time`],
    [
      'The same, without the code cache',
      ms(one.uncached),
      ms(one.helm),
      `${times(one.uncached / one.helm)} Helm's time`,
    ],
    ['Node.js doing nothing', ms(one.bare), ms(one.helm), `${times(one.bare / one.helm)} Helm's time`],
    ['100 clusters', ms(many.hundred), ms(many.helm), `${times(many.helm / many.hundred)} as fast as Helm`],
    [
      '1,000 clusters',
      ms(many.thousand),
      'not run',
      `${times(many.thousand / many.hundred)} the time of 100, in ${Math.round(peakKiB / 1024)} MiB`,
    ],
  ];
}

/** Whole processes of the command against `helm template` on HAMi's own chart. Prints the table of docs/performance.md. */
export async function benchSynth(chart: string): Promise<void> {
  await bundleCommand();
  const folder = mkdtempSync(join(tmpdir(), 'cdk8s-hami-bench-'));
  try {
    const rows = [['Run', 'cdk8s-hami', 'Helm', 'Ratio'], ['---', '---', '---', '---'], ...measure(folder, chart)];
    console.log(rows.map((row) => `| ${row.join(' | ')} |`).join('\n'));
    const version = /^version: *(\S+)/m.exec(readFileSync(join(chart, 'Chart.yaml'), 'utf8'))?.[1];
    const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;
    console.log(
      `\nMeasured on ${machine}, with Node.js ${process.versions.node}, Helm ${HELM_VERSION} and HAMi's chart ${version}.`,
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
