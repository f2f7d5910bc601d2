import type { Command } from 'commander';
import { InputOptions, withInputs, withManifests } from '../inputs';
import type { Io } from '../io';

const EXAMPLES = `
Examples:
  cdk8s-hami images -f values.yaml --kube-version v1.34.3
  cdk8s-hami images --fleet fleet.yaml
  cdk8s-hami images --manifests dist`;

export function registerImages(program: Command, io: Io): void {
  withManifests(withInputs(program.command('images')))
    .description('List the images of an install or a fleet, one a line, for mirroring.')
    .addHelpText('after', EXAMPLES)
    .action(async (options: InputOptions) => (await import('../images')).listImages(options, io));
}
