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

export function syntaxError(cause: string, line: number): YamlError {
  return new YamlError(`Not valid YAML: ${cause.replace(/\.$/, '')}. Check the indentation and quotes.`, line);
}
