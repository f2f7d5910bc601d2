import { Command, InvalidArgumentError } from 'commander';
import type { WhyOptions } from '../../cluster/why/evidence';
import { ClusterFlags, onCluster, parseNamespace, withClusterFlags } from '../cluster-flags';
import { EXIT, Failure, Io, takesColour } from '../io';

/** Also takes `pod/NAME`, as `kubectl get -o name` prints it. */
function parsePod(text: string): string {
  const name = text.replace(/^(pods?|po)\//, '');
  if (/^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/.test(name)) return name;
  throw new InvalidArgumentError(
    'Give the name of one pod, as `kubectl get pods` lists it, and its namespace with -n.',
  );
}

export function registerWhy(program: Command, io: Io): void {
  const command = program
    .command('why')
    .description('Say why a GPU pod is Pending or Failed, and change nothing.')
    .argument('<pod>', "the pod's name", parsePod)
    .option('-n, --namespace <name>', "the pod's namespace (default: the context's)", parseNamespace)
    .option('--hami-namespace <name>', "HAMi's namespace (default: look in all)", parseNamespace);
  withClusterFlags(command, ['text', 'json'])
    .addHelpText('after', '\nExample:\n  cdk8s-hami why trainer-0 -n team-a')
    .action(async (pod: string, flags: WhyOptions & ClusterFlags) => {
      const [{ why }, { formatWhy }] = await Promise.all([
        import('../../cluster/why/why'),
        import('../../cluster/why/report'),
      ]);
      const report = await onCluster(flags, (cluster) => why(cluster, pod, flags));
      const colour = takesColour(io.outIsTerminal);
      io.out(flags.format === 'json' ? `${JSON.stringify(report, null, 2)}\n` : formatWhy(report, { colour }));
      if (report.causes.length > 0) throw new Failure(EXIT.wrong);
    });
}
