import type { MessagePort } from 'node:worker_threads';
import { Command, CommanderError } from 'commander';
import { printable } from '../checks/report/text';
import { registerCheck } from './commands/check';
import { registerDiff } from './commands/diff';
import { registerExplain } from './commands/explain';
import { registerChart } from './commands/chart';
import { registerGraph } from './commands/graph';
import { registerImages } from './commands/images';
import { registerSynth } from './commands/synth';
import { registerVerify } from './commands/verify';
import { registerWhy } from './commands/why';
import { EXIT, ExitCode, Failure, Io } from './io';
import { VERSION } from './version';

/** Each adds one command, and imports what the command needs only when it runs. */
const COMMANDS = new Map<string | undefined, (program: Command, io: Io) => void>([
  ['synth', registerSynth],
  ['check', registerCheck],
  ['explain', registerExplain],
  ['diff', registerDiff],
  ['verify', registerVerify],
  ['why', registerWhy],
  ['images', registerImages],
  ['chart', registerChart],
  ['graph', registerGraph],
]);

/** A second reader would get nothing, and take that for an empty file. */
function withInputReadOnce(io: Io): Io {
  let wasRead = false;
  const stdin = (): AsyncIterable<Uint8Array> => {
    if (wasRead)
      throw new Failure(EXIT.unusable, 'Standard input can be read only once. Give "-" once, and files for the rest.');
    wasRead = true;
    return io.stdin();
  };
  return { ...io, stdin };
}

/** What a thread of `Io.threads` runs. */
export async function serve(port: MessagePort): Promise<void> {
  (await import('./fleet-threads')).help(port);
}

export async function run(args: readonly string[], io: Io): Promise<ExitCode> {
  const program = new Command('cdk8s-hami')
    .description('Generate, check and verify an install of HAMi.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ writeOut: (text) => io.out(text), writeErr: (text) => io.err(text) })
    .showHelpAfterError('Add --help for usage and an example.')
    .addHelpText('after', '\nExample:\n  cdk8s-hami synth --kube-version v1.34.3');
  const commandIo = withInputReadOnce(io);
  const named = COMMANDS.get(args[0]);
  for (const register of named ? [named] : COMMANDS.values()) register(program, commandIo);
  try {
    await program.parseAsync(args, { from: 'user' });
    return EXIT.done;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.unusable;
    if (!(error instanceof Failure)) throw error;
    if (error.message) io.err(`error: ${printable(error.message)}\n`);
    return error.exitCode;
  }
}
