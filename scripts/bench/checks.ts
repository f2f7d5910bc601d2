import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { checkManifests, Hami, KubeObject, toYaml } from '../../src';
import { writeYaml } from '../../src/yaml/write';

const COMMAND = join(__dirname, '../../dist/cli/cdk8s-hami.js');
const SIZES = [1000, 10_000];
const SLOT = 'zzslot';
const REPORT_PEAK = "process.on('exit', () => console.error(process.resourceUsage().maxRSS));";

/** Installs that each have a name, a scheduler and nodes of their own. */
function installs(count: number, namespace: string, prefix = 's'): KubeObject[] {
  const chart = Testing.chart();
  new Hami(chart, 'hami', {
    kubeVersion: 'v1.34.3',
    release: SLOT,
    namespace,
    scheduler: { name: SLOT, networkPolicy: { apiServerCidrs: ['192.0.2.0/28'] } },
    devicePlugin: { nodeSelector: { gpu: SLOT }, numaRefit: true },
    onNotice: () => undefined,
  });
  const template = JSON.stringify(Testing.synth(chart));
  const objects: KubeObject[] = [];
  for (let slot = 0; objects.length < count; slot++)
    objects.push(...JSON.parse(template.replaceAll(SLOT, `${prefix}${slot}`)));
  return objects;
}

function timeRules(objects: readonly KubeObject[]): number {
  const start = performance.now();
  checkManifests(objects);
  return performance.now() - start;
}

function median(runs: number, measure: (run: number) => number): number {
  return Array.from({ length: runs }, (_, run) => measure(run)).sort((a, b) => a - b)[Math.floor(runs / 2)] ?? NaN;
}

/** New names in each run, or the small set alone would find its config files already parsed. */
function medianOnFreshInput(size: number, namespace: string): number {
  return median(5, (run) => timeRules(installs(size, namespace, `r${run}s`)));
}

function runCommand(folder: string, text: string): { ms: number; peakMib: number } {
  const [input, preload] = [join(folder, 'input.yaml'), join(folder, 'peak.js')];
  writeFileSync(input, text);
  writeFileSync(preload, REPORT_PEAK);
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['-r', preload, COMMAND, 'check', '--strict', input], {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`check exited with ${status}: ${stderr}`);
  return { ms: performance.now() - start, peakMib: Number(stderr) / 1024 };
}

function print(label: string, [small = NaN, large = NaN]: readonly number[], suffix = ''): void {
  console.log(`${label}: ${small.toFixed(0)} ms, ${large.toFixed(0)} ms, ${(large / small).toFixed(1)} times${suffix}`);
}

/** How the cost of checking grows from 1,000 objects to 10,000. Needs a built command. */
export async function benchChecks(): Promise<void> {
  const one = installs(1, 'gpu');
  console.log(`Rules on one install of ${one.length} objects: ${median(201, () => timeRules(one)).toFixed(1)} ms`);
  console.log(`With ${SIZES.join(' and ')} objects:`);
  for (const [label, namespace] of [
    ['a namespace each', SLOT],
    ['one namespace', 'gpu'],
  ] as const) {
    print(
      `Rules, ${label}`,
      SIZES.map((size) => medianOnFreshInput(size, namespace)),
    );
  }
  const folder = mkdtempSync(join(tmpdir(), 'cdk8s-hami-bench-'));
  const asList = (items: readonly KubeObject[]): string => writeYaml({ apiVersion: 'v1', kind: 'List', items });
  try {
    for (const [label, write] of [
      ['documents', toYaml],
      ['one List', asList],
    ] as const) {
      const texts = SIZES.map((size) => write(installs(size, 'gpu')));
      const runs = texts.map((text) => runCommand(folder, text));
      const size = ((texts.at(-1)?.length ?? 0) / 2 ** 20).toFixed(1);
      print(
        `Command, ${label}`,
        runs.map(({ ms }) => ms),
        `; ${size} MiB of YAML, peak ${runs.at(-1)?.peakMib.toFixed(0)} MiB`,
      );
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
