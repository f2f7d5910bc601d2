import { Command, Option } from 'commander';
import type { DiffFlags } from '../diff';
import { withClusterFlags } from '../cluster-flags';
import { withInputs, withManifests } from '../inputs';
import type { Io } from '../io';

const EXAMPLES = `
Examples:
  cdk8s-hami diff -f values.yaml --kube-version v1.34.3 --context production
  helm get manifest hami -n kube-system | cdk8s-hami diff -f values.yaml --kube-version v1.34.3 --against -
  cdk8s-hami diff --fleet fleet.yaml --against clusters --format markdown
  cdk8s-hami diff --manifests dist --context production`;

export function registerDiff(program: Command, io: Io): void {
  const command = withManifests(withInputs(program.command('diff')), ['release', 'namespace'])
    .description('Show what an apply would change, in a cluster or in saved manifests.')
    .addOption(
      new Option(
        '--against <path>',
        'saved manifests in place of a cluster: a file, a folder, or - for standard input',
      ).conflicts(['kubeconfig', 'context', 'requestTimeout']),
    );
  withClusterFlags(command, ['text', 'json', 'markdown'])
    .addHelpText('after', EXAMPLES)
    .action(async (flags: DiffFlags) => (await import('../diff')).diff(flags, io));
}
