import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { benchChecks } from './checks';
import { benchPolicies } from './policies';
import { benchSynth } from './synth';
import { benchWhy } from './why';

const BENCHMARKS: Readonly<Record<string, (chart: string) => Promise<void>>> = {
  synth: benchSynth,
  checks: benchChecks,
  why: benchWhy,
  policies: benchPolicies,
};

void new Command('npm run bench --')
  .description('Print the figures of docs/performance.md.')
  .argument('[chart]', "the folder of HAMi's own Helm chart, which synth is measured against")
  .addOption(new Option('--only <name>', 'run one benchmark').choices(Object.keys(BENCHMARKS)))
  .showHelpAfterError()
  .action(async (given: string | undefined, { only }: { only?: string }, command: Command) => {
    const chosen = Object.entries(BENCHMARKS).filter(([name]) => name === (only ?? name));
    // npm runs scripts in the project's root, wherever it was called.
    const chart = resolve(process.env['INIT_CWD'] ?? '', given ?? '');
    if (chosen.some(([name]) => name === 'synth') && !(given && existsSync(join(chart, 'Chart.yaml')))) {
      command.error("error: Give the folder that holds the Chart.yaml of HAMi's own chart, such as HAMi/charts/hami.");
    }
    for (const [name, benchmark] of chosen) {
      console.log(`\n## ${name}\n`);
      await benchmark(chart);
    }
  })
  .parseAsync();
