/** A part of a file that parses on its own. */
export interface Piece {
  readonly text: string;
  /** How many lines of the file come before it. */
  readonly linesBefore: number;
}

const ITEMS = /^(?:items:|[ \t]+"items": \[)$/;

/**
 * Cuts a List, as kubectl prints it in YAML or JSON, into its items and the shell around them. The parser holds a whole
 * document's syntax tree at once, at some sixty times the size of its text. This goes by indentation alone, so the
 * caller must fall back to the whole text unless every piece parses and the shell is an empty List.
 */
export function splitList(text: string): { shell: string; items: Piece[] } | undefined {
  const lines = text.split(/\r\n?|\n/);
  const first = lines.findIndex((line) => ITEMS.test(line)) + 1;
  const [opener, indent] = (first > 0 && /^([ \t]*)(?:- |\{$)/.exec(lines[first] ?? '')) || [];
  if (opener === undefined) return undefined;
  const isJson = opener.endsWith('{');
  const continues = (line: string): boolean =>
    line.trim() === '' || (line.startsWith(indent ?? '') && /^[ \t}]/.test(line.slice(indent?.length)));
  const starts: number[] = [];
  let end = first;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? '';
    if (line.startsWith(opener)) starts.push(end);
    else if (!continues(line)) break;
  }
  const items = starts.map((start, at) => {
    const item = lines.slice(start, starts[at + 1] ?? end).join('\n');
    return { text: isJson ? item.trimEnd().replace(/,$/, '') : `${item}\n`, linesBefore: start };
  });
  return { shell: [...lines.slice(0, first), ...lines.slice(end)].join('\n'), items };
}
