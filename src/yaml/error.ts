/** Text that cannot be read as YAML. The message holds the cause and the fix; the caller knows the file. */
export class YamlError extends Error {
  constructor(
    message: string,
    public line?: number,
  ) {
    super(message);
  }
}

/** An alias whose anchor is not in the text. */
export class MissingAnchorError extends YamlError {}

/** What pasting from a web page brings along, and a parser's own words would not reveal. */
const PASTED: readonly (readonly [sign: RegExp, cause: string])[] = [
  [/^```/, "This line is Markdown's code fence. Remove it"],
  [/^[ -]*\u00a0|:\u00a0/, 'This line has a non-breaking space. Replace it with a plain one'],
];

export function syntaxError(cause: string, line: number, text: string): YamlError {
  // A parser may notice the fault a line early or late.
  const first = Math.max(line - 1, 1);
  const around = text.split('\n', line + 1).slice(first - 1);
  for (const [offset, near] of around.entries()) {
    const [, pasted] = PASTED.find(([sign]) => sign.test(near)) ?? [];
    if (pasted) return new YamlError(`Not valid YAML: ${pasted}.`, first + offset);
  }
  return new YamlError(`Not valid YAML: ${cause.replace(/\.$/, '')}. Check the indentation and quotes.`, line);
}
