import type { Command } from 'commander';
import { withInputs } from '../inputs';
import { EXIT, Failure, Io } from '../io';
import type { SynthOptions } from '../synth';

const EXAMPLES = `
Examples:
  cdk8s-hami synth -f values.yaml --kube-version v1.34.3 | kubectl apply --server-side -f -
  cdk8s-hami synth -f values.yaml --kube-version v1.34.3 -o manifests
  cdk8s-hami synth --fleet fleet.yaml -o clusters --check --strict
  cdk8s-hami synth --fleet fleet.yaml --cluster eu-1`;

export function registerSynth(program: Command, io: Io): void {
  withInputs(program.command('synth'))
    .description('Generate the manifests of an install, or of a fleet with a subfolder for each cluster.')
    .option('-o, --output <dir>', 'write a file per object and a kustomization.yaml, not to standard output')
    .option('--check', 'write nothing, and exit 1 if the folder of -o is stale')
    .option('--strict', 'on a warning, write nothing and exit 1')
    .addHelpText('after', EXAMPLES)
    .action(async (options: SynthOptions) => {
      refuseWrongOutput(options);
      await (await import('../synth')).synth(options, io);
    });
}

function refuseWrongOutput({ output, check, fleet, cluster }: SynthOptions): void {
  if (output === '-') throw new Failure(EXIT.unusable, '-o takes a folder. Leave it out to write to standard output.');
  if (output !== undefined) return;
  if (check) throw new Failure(EXIT.unusable, '--check needs a folder. Add -o DIR.');
  if (fleet !== undefined && cluster === undefined) {
    throw new Failure(EXIT.unusable, '--fleet needs a folder. Add -o DIR, or --cluster NAME to print one cluster.');
  }
}
