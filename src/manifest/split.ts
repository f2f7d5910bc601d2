/** A part of a file that parses on its own. A parser needs many times the size of its text, so large input is cut up. */
export interface Piece {
  readonly text: string;
  /** How many lines of the file come before it. */
  readonly linesBefore: number;
}

/** A List cut into its items, and the text around them. */
export interface SplitList {
  readonly shell: string;
  readonly items: readonly Piece[];
}

type Range = readonly [start: number, end: number];

/** The ranges must be in order. */
function piecesOf({ text, linesBefore }: Piece, ranges: readonly Range[]): Piece[] {
  let newline = text.indexOf('\n');
  return ranges.map(([start, end]) => {
    for (; newline >= 0 && newline < start; newline = text.indexOf('\n', newline + 1)) linesBefore++;
    return { text: text.slice(start, end), linesBefore };
  });
}

function rangesFrom(starts: readonly number[], end: number): Range[] {
  return starts.map((start, at) => [start, starts[at + 1] ?? end]);
}

/** Cuts before each `---`, as kubectl does. A directive belongs to the document after it, so such text stays whole. */
export function splitDocuments(text: string): Piece[] {
  const markers = /^%/m.test(text) ? [] : [...text.matchAll(/\n---(?![^ \t\n])/g)].map(({ index }) => index + 1);
  return piecesOf({ text, linesBefore: 0 }, rangesFrom([0, ...markers], text.length));
}

/** Cuts out the entries of a top-level `items`, or of a JSON array. The caller must see that the shell is a List. */
export function splitList(document: Piece): SplitList | undefined {
  const ranges = /^\s*[[{]/.test(document.text) ? jsonItems(document.text) : yamlItems(document.text);
  const [first, last] = [ranges?.[0], ranges?.at(-1)];
  if (!ranges || !first || !last) return undefined;
  return { shell: document.text.slice(0, first[0]) + document.text.slice(last[1]), items: piecesOf(document, ranges) };
}

/** Goes by indentation alone. Each item keeps its dash, and so parses as a list of one. */
function yamlItems(text: string): Range[] | undefined {
  const header = /^items:\n(?=( *)- )/m.exec(text);
  if (!header) return undefined;
  const indent = header[1] ?? '';
  const outerLine = new RegExp(`\\n(?!${indent}[ \\t]|[ \\t]*[#\\n])`, 'g');
  outerLine.lastIndex = header.index;
  const starts: number[] = [];
  while (outerLine.test(text)) {
    if (!text.startsWith(`${indent}- `, outerLine.lastIndex)) return rangesFrom(starts, outerLine.lastIndex);
    starts.push(outerLine.lastIndex);
  }
  return rangesFrom(starts, text.length);
}

/** Goes by brackets, so any layout will do. Gives nothing unless the list is whole, and holds only objects. */
function jsonItems(text: string): Range[] | undefined {
  const ranges: Range[] = [];
  const token = /["[\]{}]/g;
  let [depth, start, end, isItemsNext] = [0, 0, 0, /^\s*\[/.test(text)];
  let listDepth: number | undefined;
  while (token.test(text)) {
    const [at, char] = [token.lastIndex - 1, text[token.lastIndex - 1]];
    if (char === '"') {
      isItemsNext = depth === 1 && /^"items"\s*:\s*\[/.test(text.slice(at, at + 64));
      token.lastIndex = endOfString(text, at);
    } else if (char === '[' || char === '{') {
      if (depth === listDepth) {
        if (char === '[' || (ranges.length > 0 && text.slice(end, at).trim() !== ',')) return undefined;
        start = at;
      }
      depth++;
      if (isItemsNext) listDepth ??= depth;
    } else {
      if (depth === listDepth) return ranges;
      if (--depth === listDepth) ranges.push([start, (end = at + 1)]);
    }
  }
  return undefined;
}

function endOfString(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}
