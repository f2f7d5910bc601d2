import type { Command } from 'commander';
import { InputOptions, withInputs } from '../inputs';
import type { Io } from '../io';

export function registerSynth(program: Command, io: Io): void {
  withInputs(program.command('synth'))
    .description('Generate the manifests of an install.')
    .addHelpText(
      'after',
      '\nExample:\n  cdk8s-hami synth -f values.yaml --kube-version v1.34.3 | kubectl apply --server-side -f -',
    )
    .action(async (options: InputOptions) => {
      const [{ render }, { toYaml }] = await Promise.all([import('../render'), import('../../manifest/write')]);
      io.out(toYaml((await render(options, io)).objects));
    });
}
