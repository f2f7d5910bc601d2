import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '../../src';
import { writeYaml } from '../../src/yaml/write';
import { bundleCommand, COMMAND } from '../bundle';
import { clusterDump, installs, selectingAll, sharedAccount } from './check-inputs';
import { MACHINE, ms, printTable, race, Workbench } from './measure';

const ROOT = join(__dirname, '../..');
const FIRST_RELEASE = '30a30f9';
const ROUNDS = 11;
/** The exit code for findings. */
const FOUND = 1;

/** Each shape, and the smaller of its two sizes. */
const SHAPES: readonly [string, number, (size: number) => string][] = [
  ['Installs of HAMi side by side', 1000, (size) => toYaml(installs(size))],
  ['DaemonSets and bindings, on one ServiceAccount', 3600, (size) => toYaml(sharedAccount(size))],
  ['Services and NetworkPolicies that each select every workload', 900, (size) => toYaml(selectingAll(size))],
  ['`kubectl get all -A -o json`, by its pods', 500, (size) => JSON.stringify(clusterDump(size), undefined, 4)],
  ['`kubectl get all -A -o yaml`, by its pods', 500, (size) => writeYaml(clusterDump(size))],
];

/** Builds the command from this repository's history, with today's dependencies. */
function buildFirstRelease(bench: Workbench): string {
  const folder = join(bench.folder, FIRST_RELEASE);
  mkdirSync(folder);
  bench.run('git', ['-C', ROOT, 'archive', '-o', `${folder}.tar`, FIRST_RELEASE]);
  bench.run('tar', ['-xf', `${folder}.tar`, '-C', folder]);
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const build = `require(${JSON.stringify(join(folder, 'scripts/bundle'))}).bundleCommand()`;
  bench.run(join(ROOT, 'node_modules/.bin/ts-node'), ['--transpile-only', '--cwd', folder, '--eval', build]);
  return join(folder, 'dist/cli/cdk8s-hami.js');
}

function againstFirstRelease(bench: Workbench): void {
  const older = buildFirstRelease(bench);
  bench.write('input', toYaml(installs(1000)));
  const cpuTimeOf = (command: string) => (): number => bench.costOfNode([command, 'check', 'input'], FOUND).cpuMs;
  const { now, then } = race(ROUNDS, { now: cpuTimeOf(COMMAND), then: cpuTimeOf(older) });
  printTable(
    ['Run', 'CPU time', `At commit ${FIRST_RELEASE}`, 'Ratio'],
    [['`check` on 1,000 objects', ms(now), ms(then), (now / then).toFixed(2)]],
  );
}

function growth(bench: Workbench): void {
  const rows = SHAPES.map(([name, size, make]) => {
    const check = (count: number): { mib: number; wallMs: number; peakMib: number } => {
      const text = make(count);
      bench.write('input', text);
      return { mib: text.length / 2 ** 20, ...bench.costOfNode([COMMAND, 'check', 'input'], FOUND) };
    };
    const [small, large] = [check(size), check(10 * size)];
    const sizes = [large.mib, large.peakMib].map((mib) => `${Math.round(mib)} MiB`);
    return [name, size.toLocaleString('en'), ms(small.wallMs), ms(large.wallMs), ...sizes];
  });
  printTable(['Input', 'N', 'Time for N', 'Time for 10 N', 'Size of 10 N', 'Peak memory'], rows);
}

/** Whole processes of `check`. Prints its tables in docs/performance.md. */
export async function benchChecks(): Promise<void> {
  await bundleCommand();
  Workbench.with((bench) => {
    againstFirstRelease(bench);
    growth(bench);
  });
  console.log(`Measured on ${MACHINE}.`);
}
