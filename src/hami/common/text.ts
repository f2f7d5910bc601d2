import type { Named } from './emit';

/** The kubelet expands `$(NAME)` in commands and variables, and reads `$$` as one `$`. */
export function literal(text: string): string {
  return text.replaceAll('$', '$$$$');
}

export function shellWord(text: string): string {
  return /^[\w/.-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** `--name=value` for each flag that has a value. */
export function flags(values: Named): string[] {
  return Object.keys(values)
    .filter((name) => values[name] !== undefined)
    .map((name) => `${name}=${literal(String(values[name]))}`);
}
