/** Text that cannot be read as YAML. The message holds the cause and the fix; the caller knows the file. */
export class YamlError extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}
