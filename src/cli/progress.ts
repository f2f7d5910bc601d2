import { printable } from '../checks/report/text';
import type { Io } from './io';

const CLEAR_LINE = '\r\x1b[K';
/** A line that wraps cannot be cleared. */
const MAX_LABEL_LENGTH = 40;

/** A counter on one line of a terminal. Logs and pipes get nothing. */
export class Progress {
  constructor(
    private readonly names: readonly string[],
    private readonly io: Io,
  ) {}

  at(index: number): void {
    this.show(`${index + 1}/${this.names.length} ${printable(this.names[index] ?? '').slice(0, MAX_LABEL_LENGTH)}`);
  }

  clear(): void {
    this.show('');
  }

  private show(text: string): void {
    if (this.io.errIsTerminal) this.io.err(CLEAR_LINE + text);
  }
}
