import type { Worker } from 'node:worker_threads';

export interface Threads {
  readonly spareCores: number;
  /** Gives a thread that runs the program's `serve`. */
  start(): Worker;
}

/** All that a command may do to its terminal, so that tests can run it in process. */
export interface Io {
  /** Manifests and reports. */
  out(text: string): void;
  /** Notices, warnings, progress and errors. */
  err(text: string): void;
  stdin(): AsyncIterable<Uint8Array>;
  readonly outIsTerminal: boolean;
  readonly errIsTerminal: boolean;
  readonly threads?: Threads;
}

export function takesColour(isTerminal: boolean): boolean {
  return isTerminal && !process.env.NO_COLOR;
}

export function toJsonText(report: unknown): string {
  return `${JSON.stringify(report, null, 2)}\n`;
}

export const EXIT = {
  done: 0,
  /** The input was understood and is wrong. */
  wrong: 1,
  /** Bad usage, or a file or cluster that cannot be read. */
  unusable: 2,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Ends a command with this code. The message, if there is one, is printed without a stack trace. */
export class Failure extends Error {
  constructor(
    readonly exitCode: ExitCode,
    message = '',
  ) {
    super(message);
  }
}
