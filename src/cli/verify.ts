import { formatVerify, VerifyReport } from '../cluster/verify/report';
import { verify, VerifyOptions } from '../cluster/verify/verify';
import { ClusterFlags, onCluster } from './cluster-flags';
import { renderCluster, renderFleet } from './fleet';
import { FleetOptions, needsOneCluster } from './inputs';
import { EXIT, Failure, Io, takesColour, toJsonText } from './io';
import { eachCluster, formatReports, isDone, throwIfAnyFailed, toClusterReport } from './per-cluster';
import type { Rendered } from './render';

export interface VerifyFlags extends VerifyOptions, ClusterFlags, FleetOptions {}

export async function runVerify(flags: VerifyFlags, io: Io): Promise<void> {
  const { fleet, cluster, format } = flags;
  const asText = (report: VerifyReport): string => formatVerify(report, { colour: takesColour(io.outIsTerminal) });
  // The fleet says which install to look for, and in which context.
  const aimedAt = ({ installation, context }: Rendered): VerifyFlags => ({
    ...flags,
    context: flags.context ?? context,
    release: installation.names.release,
    namespace: installation.namespace,
  });

  if (fleet === undefined || cluster !== undefined) {
    const report = await probe(fleet === undefined ? flags : aimedAt(await renderCluster(fleet, flags, io)));
    io.out(format === 'json' ? toJsonText(report) : asText(report));
    return throwIfWrong([report]);
  }
  if (flags.context !== undefined) throw needsOneCluster('--context');
  const outcomes = await eachCluster(await renderFleet(fleet, flags, io, aimedAt), io, probe);
  io.out(format === 'json' ? toJsonText({ clusters: outcomes.map(toClusterReport) }) : formatReports(outcomes, asText));
  throwIfAnyFailed(outcomes);
  throwIfWrong(outcomes.filter(isDone).map(({ value }) => value));
}

function probe(flags: VerifyFlags): Promise<VerifyReport> {
  return onCluster(flags, (cluster) => verify(cluster, flags));
}

function throwIfWrong(reports: readonly VerifyReport[]): void {
  if (reports.some(({ checks }) => checks.some(({ status }) => status === 'failed'))) throw new Failure(EXIT.wrong);
}
