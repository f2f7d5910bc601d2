import { formatPath, Path } from '../util/path';
import { INVALID_INPUT, isNoticeId, NoticeId } from './notice-ids';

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
  /** What a waiver names as its `rule`. It stays the same from release to release, while the message may not. */
  readonly id?: string;
  /** The path of the Chart that it is about, when it comes from a construct. */
  readonly chart?: string;
}

/** A notice as our own code makes it: all but an error have a listed id. */
export type KnownNotice = Notice & ({ readonly severity: 'error' } | { readonly id: NoticeId });

/** A prop's path: dotted, or in steps where it passes through a list or a map. */
export type PropPath<Dotted extends string = string> = Dotted | Path;

/** Tells how the user spells a prop, which in a values file is another key. */
export type Naming = (path: Path) => Pick<Notice, 'subject' | 'location'>;

/** A waiver whose `rule` is a notice's id. Its `name` narrows it to one setting. */
export interface NoticeWaiver {
  readonly rule: string;
  readonly name?: string;
  readonly kind?: string;
  readonly namespace?: string;
}

export function steps(path: PropPath): Path {
  return typeof path === 'string' ? path.split('.') : path;
}

/** A place inside a prop, for code that several components share. */
export function within(path: PropPath, ...inner: Path): Path {
  return [...steps(path), ...inner];
}

export function formatNotice({ severity, chart, location, subject, message, id }: Notice): string {
  const line = [severity, location, subject, message].filter(Boolean).join(': ');
  return [line, id && severity !== 'error' && `[${id}]`, chart && `(in Chart ${chart})`].filter(Boolean).join(' ');
}

/** What constructs do with a notice unless they are given `onNotice`. */
export function printWarning(notice: Notice): void {
  if (notice.severity === 'warning') console.warn(`cdk8s-hami: ${formatNotice(notice)}`);
}

export function waives({ rule, name, kind, namespace }: NoticeWaiver, { id, severity, subject }: Notice): boolean {
  return rule === id && severity !== 'error' && (name ?? subject) === subject && !kind && !namespace;
}

/** The settings cannot give a working install. It holds every error, not only the first. */
export class InvalidSettingsError extends Error {
  override readonly name = 'InvalidSettingsError';

  constructor(
    readonly notices: readonly Notice[],
    message = notices.map(formatNotice).join('\n'),
  ) {
    super(message);
  }
}

/** These arise only in some runs, so a waiver of one may match nothing. */
const OCCASIONAL: readonly NoticeId[] = ['chart-namespace', 'misprinted-string', 'patched-field'];

/** Collects what is wrong with the settings, so that all of it is told at once. `Dotted` is the paths that exist. */
export class Report<Dotted extends string = string> {
  private readonly all: Notice[] = [];
  private readonly dropped: string[] = [];
  private waivers: readonly NoticeWaiver[] = [];

  constructor(
    private readonly naming: Naming = (path) => ({ subject: formatPath(path) || 'props' }),
    private readonly chart?: string,
  ) {}

  /** All that is not waived. */
  get notices(): Notice[] {
    return this.all.filter((notice) => !this.waivers.some((waiver) => waives(waiver, notice)));
  }

  get failed(): boolean {
    return this.all.some(({ severity }) => severity === 'error');
  }

  /** The user's name for a prop, for use in a message. */
  name(path: PropPath<Dotted>): string {
    return this.naming(steps(path)).subject;
  }

  /** `causes` are other props whose absence leads to this. Nothing is said if one was dropped as invalid. */
  error(path: PropPath<Dotted>, message: string, ...causes: Dotted[]): void {
    this.add('error', INVALID_INPUT, path, message, causes);
  }

  warn(id: NoticeId, path: PropPath<Dotted>, message: string, ...causes: Dotted[]): void {
    this.add('warning', id, path, message, causes);
  }

  note(id: NoticeId, path: PropPath<Dotted>, message: string): void {
    this.add('notice', id, path, message, []);
  }

  /** An error for a value that is then left out. Nothing more is said about its absence, which is not the user's doing. */
  drop(path: PropPath<Dotted>, message: string): void {
    this.include([{ severity: 'error', ...this.naming(steps(path)), message }]);
    this.dropped.push(this.name(path));
  }

  /** Takes notices that already name their place. */
  include(notices: readonly Notice[]): void {
    for (const notice of notices)
      this.all.push({ id: INVALID_INPUT, ...notice, ...(this.chart && { chart: this.chart }) });
  }

  /** Says so if a part that is switched off has settings. */
  unused(path: PropPath<Dotted>, part: object | undefined, because: string): void {
    const [first, second] = Object.keys(part ?? {}).filter((key) => key !== 'enabled' && key !== 'source');
    if (first === undefined) return;
    const others = second ? ' The same goes for the settings beside it.' : '';
    this.note('no-effect', within(path, first), `Has no effect, because ${because}.${others}`);
  }

  /** Takes the waivers that name a notice. They cover what was told before, too. */
  waive(waivers: readonly NoticeWaiver[]): void {
    this.waivers = waivers.filter(({ rule }) => isNoticeId(rule));
  }

  countWaived(waiver: NoticeWaiver): number {
    return this.all.filter((notice) => waives(waiver, notice)).length;
  }

  /** Call it when all has been told: a waiver that outlives its notice would hide the next one. */
  warnOfUnusedWaivers(path: PropPath<Dotted>): void {
    for (const waiver of this.waivers) {
      if (OCCASIONAL.some((id) => id === waiver.rule) || this.countWaived(waiver) > 0) continue;
      const message = `The waiver of "${waiver.rule}" matches no notice. Remove it, or give the notice's setting as its name.`;
      this.include([{ severity: 'warning', id: 'unused-waiver', ...this.naming(steps(path)), message }]);
    }
  }

  throwIfFailed(): void {
    if (this.failed) throw new InvalidSettingsError(this.notices);
  }

  private add(
    severity: Notice['severity'],
    id: string,
    path: PropPath<Dotted>,
    message: string,
    causes: readonly Dotted[],
  ): void {
    const wasDropped = (prop: PropPath<Dotted>): boolean => this.dropped.includes(this.name(prop));
    if (this.dropped.length > 0 && [path, ...causes].some(wasDropped)) return;
    this.include([{ severity, id, ...this.naming(steps(path)), message }]);
  }
}
