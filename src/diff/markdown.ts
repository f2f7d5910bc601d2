// The report as a comment on a pull request. What comes from users stands only in code blocks and <code>.
import { nameSome, printable } from '../checks/report/text';
import { append } from '../util/maps';
import type { DiffReport } from './report';
import { detailSections, formatSection, headlineOf, Section, summarySections } from './text';

/** GitHub takes 65,536 characters. Bytes are never fewer, and the rest is room for a line of the workflow's own. */
export const MAX_COMMENT_BYTES = 65_000;
const MAX_LINE_LENGTH = 2000;
/** Before a whole group of clusters is left out, each keeps this many lines of its summary and of its names. */
const MIN_LINES = 10;
const CUT_NOTE = "> [!NOTE]\n> Cut to fit GitHub's size limit. Run `cdk8s-hami diff` for the whole report.";

/** One cluster's report, or why it has none. An install outside a fleet has no name. */
export interface ClusterDiff {
  readonly name?: string;
  readonly namespace?: string;
  readonly report?: DiffReport;
  readonly error?: string;
}

/** Clusters with the same change, which is shown as the first of them has it. */
interface Group {
  readonly names: readonly string[];
  readonly headline: string;
  /** The titles of the summary's sections. */
  readonly topics: readonly string[];
  readonly summary: readonly string[];
  readonly details: readonly string[];
  /** The others differ from the first in namespace or checksums. */
  readonly isApproximate: boolean;
}

/** How much to show. */
interface Limits {
  readonly details: number;
  readonly summary: number;
  readonly groups: number;
}

export function formatMarkdown(clusters: readonly ClusterDiff[]): string {
  const [title, groups] = [titleOf(clusters), groupsOf(clusters)];
  const longest = (lengths: number[]): number => Math.max(MIN_LINES, ...lengths);
  let limits: Limits = {
    details: longest(groups.map(({ details }) => details.length)),
    summary: longest(groups.flatMap(({ summary, names }) => [summary.length, names.length])),
    groups: groups.length,
  };
  let text = layOut(title, groups, limits);
  while (Buffer.byteLength(text) > MAX_COMMENT_BYTES) {
    limits = tighter(limits);
    text = layOut(`${title}\n\n${CUT_NOTE}`, groups, limits);
  }
  return text;
}

/** Details go first, so that what a change costs is the last to be cut. */
function tighter(limits: Limits): Limits {
  const fewer = (count: number): number => Math.floor(count * 0.8);
  if (limits.details > 0) return { ...limits, details: fewer(limits.details) };
  if (limits.summary > MIN_LINES) return { ...limits, summary: Math.max(MIN_LINES, fewer(limits.summary)) };
  return { ...limits, groups: fewer(limits.groups) };
}

function titleOf(clusters: readonly ClusterDiff[]): string {
  const [only] = clusters;
  if (only?.report && only.name === undefined) return `### HAMi: ${headlineOf(only.report)}`;
  const changing = clusters.filter(({ report }) => report?.differs).length;
  const failed = clusters.filter(({ report }) => report === undefined).length;
  const total = `${clusters.length} ${clusters.length === 1 ? 'cluster' : 'clusters'}`;
  return `### HAMi: ${changing} of ${total} would change${failed > 0 ? `, and ${failed} could not be compared` : ''}`;
}

function groupsOf(clusters: readonly ClusterDiff[]): Group[] {
  const urgency = ({ report }: ClusterDiff): number => (report === undefined ? 0 : report.differs ? 1 : 2);
  const byChange = new Map<string, ClusterDiff[]>();
  for (const cluster of clusters.toSorted((one, other) => urgency(one) - urgency(other))) {
    append(byChange, changeOf(cluster), cluster);
  }
  return [...byChange.values()].map(toGroup);
}

/** A report without what differs between clusters that get the same change: the namespace, checksums and Jobs' hashes. */
function changeOf({ report, error, namespace }: ClusterDiff): string {
  const text = JSON.stringify({ report, error }, (_, value) =>
    value?.path?.includes('annotations["checksum/') ? { path: value.path } : value,
  ).replace(/(-admission-[a-z]+)-[\da-f]{8}\b/g, '$1');
  if (namespace === undefined) return text;
  return [`"namespace":"${namespace}"`, ` ${namespace}/`, `"${namespace}/`, `-n ${namespace}`].reduce(
    (rest, mention) => rest.replaceAll(mention, '<namespace>'),
    text,
  );
}

function toGroup(members: readonly ClusterDiff[]): Group {
  const { report, error = '' } = members[0] ?? {};
  const summary = report ? summarySections(report).filter(([, lines]) => lines.length > 0) : [];
  return {
    names: members.flatMap(({ name }) => name ?? []),
    headline: report ? headlineOf(report) : 'Could not be compared.',
    topics: summary.map(([title]) => title),
    summary: report ? linesOf(summary) : error.split('\n').map(printable),
    details: report ? linesOf(detailSections(report)) : [],
    isApproximate: members.some((member) => JSON.stringify(member.report) !== JSON.stringify(report)),
  };
}

function linesOf(sections: readonly Section[]): string[] {
  const text = sections.map(formatSection).filter(Boolean).join('\n\n');
  return text === '' ? [] : text.split('\n');
}

function layOut(title: string, groups: readonly Group[], limits: Limits): string {
  const shown = groups.slice(0, limits.groups);
  const hidden = groups.slice(limits.groups).flatMap(({ names }) => names).length;
  const blocks = [
    title,
    shown.some(({ names }) => names.length > 0) ? table(shown, limits) : '',
    hidden > 0 ? `${hidden} more clusters are not shown.` : '',
    ...shown.flatMap((group) => groupBlocks(group, limits)),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function table(groups: readonly Group[], limits: Limits): string {
  const rows = groups.map(({ names, headline, topics }) => [
    nameSome(names.map(code), limits.summary),
    headline,
    topics.map(escape).join('<br>'),
  ]);
  return [['Clusters', 'Objects', 'Needs attention'], ['---', '---', '---'], ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function groupBlocks({ names, summary, details, isApproximate }: Group, limits: Limits): string[] {
  if (summary.length + details.length === 0) return [];
  const folded = limits.details > 0 ? codeBlock(details, limits.details) : '';
  return [
    names.length > 0 ? `#### ${nameSome(names.map(code), 5)}` : '',
    isApproximate ? `Namespaces, checksums and Job names are those of ${code(names[0] ?? '')}.` : '',
    codeBlock(summary, limits.summary),
    folded && `<details><summary>Objects and fields</summary>\n\n${folded}\n\n</details>`,
  ];
}

/** Its fence is longer than any run of backticks in it, so nothing in it can end it. */
function codeBlock(lines: readonly string[], most: number): string {
  if (lines.length === 0) return '';
  const kept = lines
    .slice(0, most)
    .map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}... (cut)` : line));
  const text = [...kept, ...(lines.length > most ? [`... and ${lines.length - most} more lines`] : [])].join('\n');
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}text\n${text}\n${fence}`;
}

function code(text: string): string {
  return `<code>${escape(text)}</code>`;
}

/** A character reference is never Markdown or HTML syntax. */
function escape(text: string): string {
  return printable(text).replace(/[^a-z\d ,.-]/giu, (char) => `&#${char.codePointAt(0)};`);
}
