import type { Command } from 'commander';
import { parseNamespace, withClusterFlags } from '../cluster-flags';
import { withFleet } from '../inputs';
import type { Io } from '../io';
import type { VerifyFlags } from '../verify';

const EXAMPLES = `
Examples:
  cdk8s-hami verify --context production -n hami-system
  cdk8s-hami verify --fleet fleet.yaml`;

export function registerVerify(program: Command, io: Io): void {
  const command = program
    .command('verify')
    .description('Probe an installed HAMi, and change nothing.')
    .option('--release <name>', 'the release, if there are several')
    .option('-n, --namespace <name>', "HAMi's namespace (default: look in all)", parseNamespace)
    .option('--pod-namespace <name>', 'where to try a GPU pod (default: one that the webhook covers)', parseNamespace);
  withClusterFlags(withFleet(command), ['text', 'json'])
    .addHelpText('after', EXAMPLES)
    .action(async (flags: VerifyFlags) => (await import('../verify')).runVerify(flags, io));
}
