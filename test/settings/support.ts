// The only file of the effects test that knows how the source is laid out.
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { loadBundle } from '../../src/cli/code-cache';
import { LIVE_KEYS } from '../../src/values/keys/live';
import { COMMAND } from '../support/command';
import { Install, KUBE_VERSION } from '../support/hami';
import { nested, Output, Values } from './effect';

export const liveKeys = Object.keys(LIVE_KEYS);

/** The bundle runs outside jest's sandbox, and so several times faster than the source. */
const { run } = loadBundle(join(dirname(COMMAND), 'program.js')).program;

/** Most objects are the same in every row. */
const parsed = new Map<string, unknown>();

function parseOnce(document: string): unknown {
  if (!parsed.has(document)) parsed.set(document, parse(document, { version: '1.1' }));
  return parsed.get(document);
}

/** What `synth` prints for these values. */
export async function outputOf(values: Values): Promise<Output> {
  const printed = { stdout: '', stderr: '' };
  await run(['synth', '-f', '-'], {
    out: (text) => void (printed.stdout += text),
    err: (text) => void (printed.stderr += text),
    stdin: async function* () {
      yield Buffer.from(JSON.stringify(nested({ kubeVersion: KUBE_VERSION, ...values })));
    },
    outIsTerminal: false,
    errIsTerminal: false,
  });
  const objects = printed.stdout
    .split(/^---\n/m)
    .map(parseOnce)
    .filter(Boolean);
  return Object.assign(new Install(objects), printed);
}
