import { buffer } from 'node:stream/consumers';
import { Finding, SEVERITIES } from '../checks/finding';
import { toSarif } from '../checks/report/sarif';
import { formatFindings } from '../checks/report/text';
import { checkLocated, CheckOptions } from '../checks/run';
import { unusedWaiver } from '../checks/waivers';
import { filesByCluster, pickCluster } from './fleet-folder';
import { EXIT, Failure, Io, takesColour, toJsonText } from './io';
import { Done, eachCluster, formatReports, isDone, Outcome, outcomesOf, throwIfAnyFailed } from './per-cluster';
import { readManifests } from './read-manifests';
import { VERSION } from './version';

export interface ReportFlags {
  readonly format: 'text' | 'json' | 'sarif';
  readonly strict?: boolean;
  readonly cluster?: string;
}

interface Checked {
  readonly objectCount: number;
  readonly findings: readonly Finding[];
}

export async function check(
  paths: readonly string[],
  options: CheckOptions,
  flags: ReportFlags,
  io: Io,
): Promise<void> {
  const clusters = filesByCluster(paths);
  if (flags.cluster === undefined && clusters.size > 1) return checkFleet(clusters, options, flags, io);
  const chosen = flags.cluster === undefined ? paths : pickCluster(clusters, flags.cluster, paths.join(', '));
  const checked = await checkPaths(chosen, options, io);
  const { findings } = checked;
  if (flags.format === 'text') io.out(formatChecked(checked, io));
  else io.out(toJsonText(flags.format === 'sarif' ? toSarif(findings, VERSION) : { findings }));
  throwIfWrong(findings, flags);
}

async function checkPaths(paths: readonly string[], options: CheckOptions, io: Io): Promise<Checked> {
  const documents = await readManifests(paths, io);
  const findings = checkLocated(documents.objects, options, (object, path) => documents.locate(object, path));
  return { objectCount: documents.objects.length, findings };
}

async function checkFleet(
  clusters: ReadonlyMap<string, string[]>,
  options: CheckOptions,
  flags: ReportFlags,
  io: Io,
): Promise<void> {
  const shared = withRepeatableInput(io);
  const outcomes = withoutWaiversUsedElsewhere(
    await eachCluster(outcomesOf(clusters), io, (files) => checkPaths(files, options, shared)),
  );
  const findings = outcomes
    .filter(isDone)
    .flatMap(({ name, value }) => value.findings.map((finding) => ({ cluster: name, ...finding })))
    .sort((one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity));
  if (flags.format === 'text') {
    io.out(formatReports(outcomes, (checked) => formatChecked(checked, io)));
  } else if (flags.format === 'json') {
    const errors = outcomes.flatMap(({ name, failure }) => (failure ? { cluster: name, error: failure.message } : []));
    io.out(toJsonText({ findings, errors }));
  } else {
    const named = findings.map((finding) => ({ ...finding, message: `${finding.cluster}: ${finding.message}` }));
    io.out(toJsonText(toSarif(named, VERSION)));
  }
  throwIfAnyFailed(outcomes);
  throwIfWrong(findings, flags);
}

/** Standard input can be read once, but goes with every cluster. */
function withRepeatableInput(io: Io): Io {
  let bytes: Promise<Buffer> | undefined;
  return {
    ...io,
    stdin: async function* () {
      yield await (bytes ??= buffer(io.stdin()));
    },
  };
}

/** `--waive` applies to the whole fleet, so it is unused only if no cluster needs it. */
function withoutWaiversUsedElsewhere(outcomes: readonly Outcome<Checked>[]): Outcome<Checked>[] {
  const has = ({ value }: Done<Checked>, { message }: Finding): boolean =>
    value.findings.some((finding) => finding.message === message);
  const stays = (finding: Finding): boolean =>
    finding.rule !== unusedWaiver.id ||
    finding.object !== undefined ||
    outcomes.filter(isDone).every((outcome) => has(outcome, finding));
  return outcomes.map((one) =>
    isDone(one) ? { ...one, value: { ...one.value, findings: one.value.findings.filter(stays) } } : one,
  );
}

function formatChecked({ objectCount, findings }: Checked, io: Io): string {
  const nothing = `No findings in ${objectCount} ${objectCount === 1 ? 'object' : 'objects'}.\n`;
  return formatFindings(findings, { colour: takesColour(io.outIsTerminal) }) || nothing;
}

function throwIfWrong(findings: readonly Finding[], { strict }: ReportFlags): void {
  if (findings.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'))) {
    throw new Failure(EXIT.wrong);
  }
}
