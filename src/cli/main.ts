#!/usr/bin/env node
import { fstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadBundle } from './code-cache';
import { EXIT } from './io';
import { threadsForFleet } from './threads';
import { tuneForOtherCommands, tuneForSynth } from './v8-flags';

const STDOUT = 1;

const { run } = loadBundle(join(__dirname, 'program.js')).program;

const args = process.argv.slice(2);

if (args[0] === 'synth') tuneForSynth();
else tuneForOtherCommands();

const isFleet = args[0] === 'synth' && args.some((arg) => arg.startsWith('--fleet'));
const threads = isFleet && !args.some((arg) => arg.startsWith('--cluster')) ? threadsForFleet() : undefined;

function onWriteError({ code, message }: NodeJS.ErrnoException): void {
  // A reader such as `head` may close the pipe early, which is no fault of ours.
  if (code === 'EPIPE') return;
  process.stderr.write(`error: Cannot write to standard output (${message}). Fix that, and run the command again.\n`);
  process.exit(EXIT.unusable);
}

/** When a disk fills up, `process.stdout` takes the short write for a whole one. `writeFileSync` goes on, and fails. */
function writeToFile(text: string): void {
  try {
    writeFileSync(STDOUT, text);
  } catch (error) {
    onWriteError(error as NodeJS.ErrnoException);
  }
}

process.stdout.on('error', onWriteError);
// A message that no one reads must not change the outcome.
process.stderr.on('error', () => {});

void run(args, {
  out: fstatSync(STDOUT).isFile() ? writeToFile : (text) => void process.stdout.write(text),
  err: (text) => void process.stderr.write(text),
  stdin: () => process.stdin,
  outIsTerminal: process.stdout.isTTY === true,
  errIsTerminal: process.stderr.isTTY === true,
  threads,
}).then((code) => {
  process.exitCode = code;
});
