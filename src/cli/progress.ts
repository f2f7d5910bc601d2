import type { Io } from './io';

const CLEAR_LINE = '\r\x1b[K';
/** A line that wraps cannot be cleared. */
const MAX_LABEL_LENGTH = 40;

/** A counter on one line of a terminal. Logs and pipes get nothing. */
export class Progress {
  private started = 0;

  constructor(
    private readonly total: number,
    private readonly io: Io,
  ) {}

  next(label: string): void {
    this.show(`${++this.started}/${this.total} ${label.slice(0, MAX_LABEL_LENGTH)}`);
  }

  clear(): void {
    this.show('');
  }

  private show(text: string): void {
    if (this.io.errIsTerminal) this.io.err(CLEAR_LINE + text);
  }
}
