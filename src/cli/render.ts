import { formatFindings, printable } from '../checks/report/text';
import { checkManifests } from '../checks/run';
import { synthesise } from '../hami/synthesise';
import type { KubeObject } from '../manifest/object';
import type { Installation } from '../hami/installation';
import { formatNotice, InvalidSettingsError, Notice } from '../settings/report';
import { resolveValues, ValuesInput } from '../values/resolve';
import type { InputOptions } from './inputs';
import { EXIT, Failure, Io, takesColour } from './io';
import { loadValues } from './load-values';
import { isNoticeId } from '../settings/notice-ids';

export interface Rendered {
  readonly installation: Installation;
  readonly objects: readonly KubeObject[];
  /** The kubeconfig's context, for a cluster of a fleet. */
  readonly context?: string;
}

export interface Attempt {
  /** Absent if there was an error. */
  readonly rendered?: Rendered;
  /** Notices, warnings and errors for standard error, each ending its line. The checks' report is one. */
  readonly messages: readonly string[];
}

const ORDER: readonly Notice['severity'][] = ['notice', 'warning', 'error'];

/** Errors come last, where a terminal leaves them in sight. */
export function formatNotices(notices: readonly Notice[]): string[] {
  const sorted = notices.toSorted((one, other) => ORDER.indexOf(one.severity) - ORDER.indexOf(other.severity));
  return [...new Set(sorted.map((notice) => `${printable(formatNotice(notice))}\n`))];
}

const STRICT_REFUSAL = 'error: --strict allows no warning. Fix or waive what is above.\n';

/** Values to patched and checked objects. */
export function attempt(
  input: ValuesInput,
  { strict }: Pick<InputOptions, 'strict'>,
  io: Pick<Io, 'errIsTerminal'>,
): Attempt {
  try {
    const { installation, report } = resolveValues(input);
    const objects = synthesise(installation, report);
    report.warnOfUnusedWaivers('checks.waivers');
    const { waivers, external } = installation.general.checks;
    const options = {
      waivers: waivers.filter(({ rule }) => !isNoticeId(rule)),
      external,
      kubeVersion: installation.kube.tag,
    };
    const findings = checkManifests(objects, options).filter(({ severity }) => severity !== 'info');
    const colour = takesColour(io.errIsTerminal);
    const messages = [...formatNotices(report.notices), formatFindings(findings, { colour })].filter(Boolean);
    const severities = [...report.notices, ...findings].map(({ severity }) => severity);
    if (severities.includes('error')) return { messages };
    if (strict && severities.includes('warning')) return { messages: [...messages, STRICT_REFUSAL] };
    return { messages, rendered: { installation, objects } };
  } catch (error) {
    if (error instanceof InvalidSettingsError) return { messages: formatNotices(error.notices) };
    throw error;
  }
}

/** The install that the flags describe. It prints what there is to say, and ends the command on an error. */
export async function render(options: InputOptions, io: Io): Promise<Rendered> {
  const { rendered, messages } = attempt(await loadValues(options, io), options, io);
  io.err(messages.join(''));
  if (rendered === undefined) throw new Failure(EXIT.wrong);
  return rendered;
}
