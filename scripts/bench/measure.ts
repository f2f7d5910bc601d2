import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Cost {
  readonly wallMs: number;
  readonly cpuMs: number;
  readonly peakMib: number;
}

/** Node.js would read the file of extra certificates at every start. */
const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined, KUBECONFIG: '/dev/null' };
const RECORD_USAGE = `process.on('exit', () => require('node:fs').writeFileSync('usage.json', JSON.stringify(process.resourceUsage())));`;

export const MACHINE = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, with Node.js ${process.versions.node}`;

/** A temporary folder that the measured programs run in. */
export class Workbench {
  readonly folder = mkdtempSync(join(tmpdir(), 'cdk8s-hami-bench-'));
  lastOutput = '';

  static with<T>(work: (bench: Workbench) => T): T {
    const bench = new Workbench();
    try {
      bench.write('usage.js', RECORD_USAGE);
      return work(bench);
    } finally {
      rmSync(bench.folder, { recursive: true, force: true });
    }
  }

  write(name: string, text: string): void {
    writeFileSync(join(this.folder, name), text);
  }

  /** Gives the wall time in milliseconds. */
  run(program: string, args: readonly string[], highestExitCode = 0): number {
    const start = performance.now();
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: this.folder,
      env: ENV,
      maxBuffer: Infinity,
    });
    if ((status ?? Infinity) > highestExitCode) throw new Error(`${[program, ...args].join(' ')}: ${error ?? stderr}`);
    const wallMs = performance.now() - start;
    this.lastOutput = stdout.toString();
    return wallMs;
  }

  costOfNode(args: readonly string[], highestExitCode = 0): Cost {
    const wallMs = this.run(process.execPath, ['--require', './usage.js', ...args], highestExitCode);
    const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(join(this.folder, 'usage.json'), 'utf8'));
    return { wallMs, cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000, peakMib: usage.maxRSS / 1024 };
  }
}

/** The median of each contender's figure. They take turns, so that a busy moment slows all alike. */
export function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, (round: number) => number>,
): Record<Name, number> {
  const runs = Object.entries<(round: number) => number>(contenders).map(([name, run]) => ({
    name,
    run,
    figures: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) for (const { run, figures } of runs) figures.push(run(round));
  const medians = runs.map(({ name, figures }) => [name, figures.toSorted((a, b) => a - b)[Math.floor(rounds / 2)]]);
  return Object.fromEntries(medians);
}

export function ms(time: number): string {
  return `${Math.round(time).toLocaleString('en')} ms`;
}

export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  console.log([header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |\n`).join(''));
}
