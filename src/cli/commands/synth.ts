import type { Command } from 'commander';
import { InputOptions, withInputs } from '../inputs';
import { EXIT, Failure, Io } from '../io';

interface Options extends InputOptions {
  readonly output?: string;
  readonly check?: boolean;
  readonly fleet?: string;
}

const WITH_FLEET: readonly string[] = ['fleet', 'output', 'check', 'allowUnknownKeys'] satisfies (keyof Options)[];

const EXAMPLES = `
Examples:
  cdk8s-hami synth -f values.yaml --kube-version v1.34.3 | kubectl apply --server-side -f -
  cdk8s-hami synth -f values.yaml --kube-version v1.34.3 -o manifests
  cdk8s-hami synth --fleet fleet.yaml -o clusters --check`;

export function registerSynth(program: Command, io: Io): void {
  withInputs(program.command('synth'))
    .description('Generate the manifests of an install, or of a fleet.')
    .option('-o, --output <dir>', 'write a file per object and a kustomization.yaml, not to standard output')
    .option('--check', 'write nothing, and exit 1 if the folder of -o is stale')
    .option('--fleet <file>', "render each of this file's clusters into a subfolder of -o")
    .addHelpText('after', EXAMPLES)
    .action(async (options: Options, command: Command) => {
      refuseWrongMixes(options, command);
      const { output, check, fleet, allowUnknownKeys } = options;
      if (output === undefined) {
        const [{ render }, { toYaml }] = await Promise.all([import('../render'), import('../../manifest/write')]);
        return io.out(toYaml((await render(options, io)).objects));
      }
      const { deliver } = await import('../deliver');
      if (fleet !== undefined) {
        const { renderFleet } = await import('../fleet');
        return deliver(await renderFleet(fleet, allowUnknownKeys, io), 'synth --fleet', { output, check }, io);
      }
      const [{ render }, { manifestFiles }] = await Promise.all([
        import('../render'),
        import('../../output/folder/layout'),
      ]);
      deliver(manifestFiles((await render(options, io)).objects), 'synth', { output, check }, io);
    });
}

function refuseWrongMixes(options: Options, command: Command): void {
  const { output, check, fleet } = options;
  if (output === undefined && (check || fleet !== undefined)) {
    throw new Failure(EXIT.unusable, `${check ? '--check' : '--fleet'} needs a folder. Add -o DIR.`);
  }
  if (output === '-') throw new Failure(EXIT.unusable, '-o takes a folder. Leave it out to write to standard output.');
  const stray = command.options.find(
    (option) => option.attributeName() in options && !WITH_FLEET.includes(option.attributeName()),
  );
  if (fleet !== undefined && stray) {
    throw new Failure(EXIT.unusable, `${stray.long} cannot be used with --fleet. Put it in the fleet file.`);
  }
}
