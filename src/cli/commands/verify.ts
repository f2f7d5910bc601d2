import { Command, InvalidArgumentError } from 'commander';
import type { VerifyOptions } from '../../cluster/verify/verify';
import { ClusterFlags, onCluster, withClusterFlags } from '../cluster-flags';
import { EXIT, Failure, Io, takesColour } from '../io';

function parseNamespace(text: string): string {
  if (/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(text)) return text;
  throw new InvalidArgumentError("A namespace's name has only lower-case letters, digits and inner hyphens.");
}

export function registerVerify(program: Command, io: Io): void {
  const command = program
    .command('verify')
    .description('Probe an installed HAMi, and change nothing.')
    .option('--release <name>', 'the release, if there are several')
    .option('-n, --namespace <name>', "HAMi's namespace (default: look in all)", parseNamespace)
    .option('--pod-namespace <name>', 'where to try a GPU pod (default: one that the webhook covers)', parseNamespace);
  withClusterFlags(command)
    .addHelpText('after', '\nExample:\n  cdk8s-hami verify --context production -n hami-system')
    .action(async (flags: VerifyOptions & ClusterFlags) => {
      const [{ verify }, { formatVerify }] = await Promise.all([
        import('../../cluster/verify/verify'),
        import('../../cluster/verify/report'),
      ]);
      const report = await onCluster(flags, (cluster) => verify(cluster, flags));
      const colour = takesColour(io.outIsTerminal);
      io.out(flags.format === 'json' ? `${JSON.stringify(report, null, 2)}\n` : formatVerify(report, { colour }));
      if (report.checks.some(({ status }) => status === 'failed')) throw new Failure(EXIT.wrong);
    });
}
