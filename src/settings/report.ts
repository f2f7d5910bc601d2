import { formatPath, Path } from '../util/path';

/** Something to tell the user about a setting or an object. */
export interface Notice {
  /** An error stops the synth. A warning is a risk; a notice only says how a setting was read. */
  readonly severity: 'error' | 'warning' | 'notice';
  /** The setting as the user wrote it, or the object. */
  readonly subject: string;
  /** The cause, then the fix. */
  readonly message: string;
  /** The file and line, or the flag, where the setting stands. */
  readonly location?: string;
}

/** A prop's path: dotted, or in steps where it passes through a list or a map. */
export type PropPath = string | Path;

/** Tells how the user spells a prop, which in a values file is another key. */
export type Naming = (path: Path) => Pick<Notice, 'subject' | 'location'>;

export function steps(path: PropPath): Path {
  return typeof path === 'string' ? path.split('.') : path;
}

export function formatNotice({ severity, location, subject, message }: Notice): string {
  return [severity, location, subject, message].filter(Boolean).join(': ');
}

/** The settings cannot give a working install. It holds every error, not only the first. */
export class InvalidSettingsError extends Error {
  override readonly name = 'InvalidSettingsError';

  constructor(readonly notices: readonly Notice[]) {
    super(notices.map(formatNotice).join('\n'));
  }
}

/** Collects what is wrong with the settings, so that all of it is told at once. */
export class Report {
  readonly notices: Notice[] = [];
  private readonly dropped: string[] = [];

  constructor(private readonly naming: Naming = (path) => ({ subject: formatPath(path) || 'props' })) {}

  get failed(): boolean {
    return this.notices.some(({ severity }) => severity === 'error');
  }

  /** The user's name for a prop, for use in a message. */
  name(path: PropPath): string {
    return this.naming(steps(path)).subject;
  }

  error(path: PropPath, message: string): void {
    this.add('error', path, message);
  }

  /** An error for a value that is then left out. Nothing more is said about its absence, which is not the user's doing. */
  drop(path: PropPath, message: string): void {
    this.notices.push({ severity: 'error', ...this.naming(steps(path)), message });
    this.dropped.push(this.name(path));
  }

  warn(path: PropPath, message: string): void {
    this.add('warning', path, message);
  }

  note(path: PropPath, message: string): void {
    this.add('notice', path, message);
  }

  /** Takes what was found before there were props. */
  include(notices: readonly Notice[]): void {
    for (const notice of notices) this.notices.push(notice);
  }

  /** Says so if a part that is switched off has settings. */
  unused(path: string, part: object | undefined, because: string): void {
    const given = Object.keys(part ?? {}).filter((key) => key !== 'enabled' && key !== 'source');
    if (given.length === 0) return;
    const others = given.length > 1 ? ' The same goes for the settings beside it.' : '';
    this.note(`${path}.${given[0]}`, `Has no effect, because ${because}.${others}`);
  }

  throwIfFailed(): void {
    if (this.failed) throw new InvalidSettingsError(this.notices);
  }

  private add(severity: Notice['severity'], path: PropPath, message: string): void {
    const place = this.naming(steps(path));
    const follows = (name: string): boolean => name === place.subject || (name.includes('.') && message.includes(name));
    if (!this.dropped.some(follows)) this.notices.push({ severity, ...place, message });
  }
}
