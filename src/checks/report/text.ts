import { createColors } from 'picocolors';
import { formatRef } from '../../manifest/resource';
import { Finding, FindingLocation, SEVERITIES, Severity } from '../finding';

const COLOURS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;
const PLURAL: Readonly<Record<Severity, string>> = { error: 'errors', warning: 'warnings', info: 'info' };

/** Findings for people, with a count at the end. No findings give no text. */
export function formatFindings(findings: readonly Finding[], { colour }: { readonly colour: boolean }): string {
  if (findings.length === 0) return '';
  const paint = createColors(colour);
  const blocks = findings.map((finding) => {
    const details = [
      ['at: ', describeLocation(finding)],
      ['see:', finding.related ? describeLocation(finding.related) : ''],
      ['fix:', finding.remedy],
    ] as const;
    return [
      `${paint.bold(paint[COLOURS[finding.severity]](finding.severity))} [${finding.rule}] ${printable(finding.message)}`,
      ...details.filter(([, text]) => text).map(([label, text]) => `  ${paint.dim(label)} ${printable(text)}`),
    ].join('\n');
  });
  return `${[...blocks, countFindings(findings)].join('\n\n')}\n`;
}

function describeLocation({ object, path, file, line }: FindingLocation): string {
  const field = [object && formatRef(object), path].filter(Boolean).join(', ');
  return file === undefined ? field : `${field} (${file}${line === undefined ? '' : `:${line}`})`;
}

function countFindings(findings: readonly Finding[]): string {
  return SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0 ? [] : `${count} ${count === 1 ? severity : PLURAL[severity]}`;
  }).join(', ');
}

/** The first few of a list, and a count of the rest. */
export function nameSome(names: readonly string[], most = 10): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Names come from anyone's files, and must not move the cursor or start a line of their own. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
