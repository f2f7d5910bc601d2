#!/usr/bin/env node
import { join } from 'node:path';
import { loadBundle } from './code-cache';
import { EXIT } from './io';

const { run } = loadBundle(join(__dirname, 'program.js')).program;

process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early, which is no fault of ours.
  if (code === 'EPIPE') return;
  process.stderr.write(`error: Cannot write to standard output (${message}). Mend that, and run the command again.\n`);
  process.exit(EXIT.unusable);
});
// A message that no one reads must not change the outcome.
process.stderr.on('error', () => {});

void run(process.argv.slice(2), {
  out: (text) => void process.stdout.write(text),
  err: (text) => void process.stderr.write(text),
  stdin: () => process.stdin,
  outIsTerminal: process.stdout.isTTY === true,
  errIsTerminal: process.stderr.isTTY === true,
}).then((code) => {
  process.exitCode = code;
});
