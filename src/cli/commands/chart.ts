import { Command, InvalidArgumentError } from 'commander';
import valid from 'semver/functions/valid';
import { withInputs } from '../inputs';
import type { Io } from '../io';
import type { ChartOptions } from '../write-chart';

function semanticVersion(text: string): string {
  if (/^\d/.test(text) && valid(text)) return text;
  throw new InvalidArgumentError('Give a semantic version such as 1.2.3.');
}

export function registerChart(program: Command, io: Io): void {
  withInputs(program.command('chart'))
    .description('Generate a Helm chart. Images, replicas, resources and placement stay settable; the rest is fixed.')
    .requiredOption('-o, --output <dir>', 'the folder for Chart.yaml')
    .option('--check', 'write nothing, and exit with 1 if the folder is stale')
    .option('--chart-version <version>', "the chart's own version (default: HAMi's)", semanticVersion)
    .addHelpText('after', '\nExample:\n  cdk8s-hami chart -f values.yaml --kube-version v1.34.3 -o charts/hami')
    .action(async (options: ChartOptions) => (await import('../write-chart')).writeChart(options, io));
}
