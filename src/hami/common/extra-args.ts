// Users' extraArgs beside the generated flags. No flag is emitted twice.
import { within } from '../../settings/report';
import type { AnyRows } from '../../settings/setting';
import type { HamiPath, HamiReport } from '../context';
import type { Named } from './emit';
import type { Container } from './resolve';
import { flags } from './text';

interface Repeat {
  readonly name: string;
  readonly value: string;
  /** Its place in extraArgs, and the next one too if the value is a word of its own. */
  readonly indexes: readonly number[];
}

/** The extender merges every copy of this flag. Of any other, the last copy wins. */
const ACCUMULATES = '--node-label-selector';

function repeats({ extraArgs, locked }: Container, own: Named): Repeat[] {
  return extraArgs.flatMap((arg, index) => {
    const [, bareName, attached] = /^--?([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const name = `--${bareName}`;
    if (own[name] === undefined && !Object.hasOwn(locked, name)) return [];
    const next = extraArgs[index + 1];
    const takesNext =
      attached === undefined && next !== undefined && !/^(true|false|undefined)$/.test(String(own[name]));
    return { name, value: attached ?? (takesNext ? next : 'true'), indexes: takesNext ? [index, index + 1] : [index] };
  });
}

/** The generated flags, then the user's. The user's value replaces ours, as it would as a second copy, unless it is locked. */
export function argumentsOf(container: Container, own: Named): string[] {
  const all = repeats(container, own);
  const generated = flags(own);
  for (const { name, value } of all.filter((repeat) => !Object.hasOwn(container.locked, repeat.name))) {
    const at = generated.findIndex((arg) => arg.startsWith(`${name}=`));
    const merges = name === ACCUMULATES && value !== own[name];
    generated[at] = merges ? `${generated[at]},${value}` : `${name}=${value}`;
  }
  const repeated = all.flatMap(({ indexes }) => indexes);
  return [...generated, ...container.extraArgs.filter((_, index) => !repeated.includes(index))];
}

/**
 * `inForce` is the generated flags, and what the container is told in other ways. `rows` are those of the section at
 * `path`, to name the setting behind a flag.
 */
export function checkExtraArgs(
  report: HamiReport,
  container: Container,
  inForce: Named,
  rows: AnyRows = {},
  path: HamiPath = container.path,
): void {
  for (const { name, value, indexes } of repeats(container, inForce)) {
    const place = within(container.path, 'extraArgs', ...indexes.slice(0, 1));
    const row = Object.keys(rows).find((prop) => rows[prop]?.flag === name);
    const prop = container.locked[name] ?? (row && within(path, row));
    const fix = prop ? `Set ${report.name(prop)} instead.` : 'Remove it.';
    if (value === String(inForce[name])) {
      report.warn('repeated-flag', place, `${name} has this value already. Remove it.`);
    } else if (Object.hasOwn(container.locked, name)) {
      report.error(place, `${name} is generated, and other objects depend on it. ${fix}`);
    } else {
      const effect = name === ACCUMULATES ? 'is added to' : 'replaces';
      report.warn('repeated-flag', place, `This ${effect} the generated ${name}=${inForce[name]}. ${fix}`);
    }
  }
}
