import type { Finding } from '../../checks/finding';
import { unique } from '../../util/data';
import type { Graph, Shape } from './graph';

const BRACKETS: Readonly<Record<Shape, readonly [string, string]>> = {
  outside: ['([', '])'],
  workload: ['[', ']'],
  service: ['(', ')'],
  policy: ['{{', '}}'],
  other: ['[/', '/]'],
};
const COLOURS = { error: '#d1242f', warning: '#bf8700' };

/** Names come from anyone's files, so all but plain characters become entities, which Mermaid shows as text. */
function escape(text: string): string {
  return text.replace(/[^\w ./:,()-]/gu, (char) => `#${char.codePointAt(0)};`);
}

function label(lines: Iterable<string>, findings: readonly Finding[]): string {
  const marks = unique(findings.map(({ severity, rule }) => `${severity}: ${rule}`));
  return [...lines, ...marks].map(escape).join('<br>');
}

function stroke(findings: readonly Finding[]): string | undefined {
  const severity = (['error', 'warning'] as const).find((wanted) =>
    findings.some((finding) => finding.severity === wanted),
  );
  return severity && `stroke:${COLOURS[severity]},stroke-width:3px`;
}

export function toMermaid(graph: Graph): string {
  const nodes = graph.nodes.flatMap((node) => {
    const [id, [open, close], style] = [`n${graph.idOf(node)}`, BRACKETS[node.shape], stroke(node.findings)];
    return [
      `${id}${open}"${label(node.lines, node.findings) || ' '}"${close}`,
      ...(style ? [`style ${id} ${style}`] : []),
    ];
  });
  const links = graph.links.flatMap(({ from, to, lines, findings }, index) => {
    const [text, style] = [label(lines, findings), stroke(findings)];
    const arrow = findings.some(({ severity }) => severity === 'error') ? '--x' : '-->';
    return [
      `n${graph.idOf(from)} ${arrow}${text && `|"${text}"|`} n${graph.idOf(to)}`,
      ...(style ? [`linkStyle ${index} ${style}`] : []),
    ];
  });
  return ['flowchart TD', ...[...nodes, ...links].map((line) => `  ${line}`), ''].join('\n');
}
