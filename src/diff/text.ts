import { printable } from '../checks/report/text';
import { formatRef } from '../manifest/resource';
import { append } from '../util/maps';
import { deleteCommand } from './immutable';
import type { DiffReport, FieldChange, ObjectChange, Outage, Restart } from './report';

const MAX_VALUE_LENGTH = 160;
/** A label or annotation that changes alike on this many objects is shown once. */
const FOLD_FROM = 3;

/** A title and its lines. The text and the Markdown report both show every section that has lines. */
export type Section = readonly [title: string, lines: readonly string[]];

/** The report for people: what the change costs, then the fields. */
export function formatDiff(report: DiffReport): string {
  const blocks = [...summarySections(report), ...detailSections(report)].map(formatSection);
  return `${[headlineOf(report), ...blocks.filter(Boolean)].join('\n\n')}\n`;
}

export function headlineOf({ differs, summary, added, changed }: DiffReport): string {
  return differs
    ? `${added.length} new, ${changed.length} changed, ${summary.leftOver.length} left over.`
    : 'No differences.';
}

/** Empty for a section without lines. */
export function formatSection([title, lines]: Section): string {
  return lines.length === 0 ? '' : [`${title}:`, ...lines.map((line) => `  ${printable(line)}`)].join('\n');
}

/** What the change costs, the most urgent first. */
export function summarySections({ summary, notes }: DiffReport): Section[] {
  const outages = (when: Outage['when']): string[] =>
    summary.outages.filter((each) => each.when === when).flatMap(({ message, remedy }) => [message, `  ${remedy}`]);
  const restarts = (when: Restart['when']): string[] =>
    summary.restarts
      .filter((each) => each.when === when)
      .map(({ object, reason }) => `${formatRef(object)} (${reason})`);
  const nodePorts = (wanted: string): string[] =>
    summary.nodePorts
      .filter(({ change }) => change === wanted)
      .map(({ object, nodePort, port }) => `${nodePort ?? 'Any free one'}: port ${port} of ${formatRef(object)}`);
  const rights = summary.rights.flatMap(({ account, gained, lost }) => [
    account,
    ...gained.map((right) => `  gains ${right}`),
    ...lost.map((right) => `  loses ${right}`),
  ]);
  return [
    ['Broken after the apply', outages('after-apply')],
    ['Broken now', outages('now')],
    ['A gap during the apply', outages('during-apply')],
    [
      'Immutable fields, on which an apply fails',
      summary.immutable.flatMap(({ object, path, remedy }) => [`${formatRef(object)}: ${path}`, `  ${remedy}`]),
    ],
    ['Refused by the server', summary.refused.map(({ object, message }) => `${formatRef(object)}: ${message}`)],
    ['Pods that restart', restarts('on-apply')],
    ['Pods that you must restart', restarts('by-hand')],
    [summary.leftOver.length > 0 ? 'Permissions, once what is left over is deleted' : 'Permissions', rights],
    ['Node ports that close', nodePorts('closes')],
    ['Node ports that open', nodePorts('opens')],
    [
      'Left over, which an apply does not delete',
      summary.leftOver.map((ref) => `${formatRef(ref)}: ${deleteCommand(ref)}`),
    ],
    ['Notes', notes],
  ];
}

export function detailSections({ added, changed }: DiffReport): Section[] {
  return [
    ['New', added.map(formatRef)],
    ['Changed', formatChanges(changed)],
  ];
}

function formatChanges(changed: readonly ObjectChange[]): string[] {
  const holders = new Map<string, ObjectChange[]>();
  for (const change of changed) {
    for (const field of change.fields.filter(({ path }) => path.startsWith('metadata.'))) {
      append(holders, formatField(field), change);
    }
  }
  const common = new Map([...holders].filter(([, objects]) => objects.length >= FOLD_FROM));
  return [
    ...[...common].map(([line, objects]) => `On ${objects.length} objects: ${line}`),
    ...changed.flatMap(({ object, fields }) => {
      const own = fields.map(formatField).filter((line) => !common.has(line));
      return [formatRef(object) + (own.length === 0 ? ' (only as above)' : ''), ...own.map((line) => `  ${line}`)];
    }),
  ];
}

function formatField({ path, before, after }: FieldChange): string {
  const [older = '', newer = ''] = [before, after].map((value) => JSON.stringify(value));
  if (before === undefined) return `+ ${path}: ${excerpt(newer, 0)}`;
  if (after === undefined) return `- ${path}: ${excerpt(older, 0)}`;
  // Long values are cut around the place where they part.
  let parting = 0;
  while (parting < older.length && older[parting] === newer[parting]) parting++;
  const start = parting < MAX_VALUE_LENGTH - 20 ? 0 : parting - MAX_VALUE_LENGTH / 4;
  return `~ ${path}: ${excerpt(older, start)} -> ${excerpt(newer, start)}`;
}

function excerpt(text: string, start: number): string {
  const end = start + MAX_VALUE_LENGTH;
  return `${start > 0 ? '...' : ''}${text.slice(start, end)}${end < text.length ? '...' : ''}`;
}
