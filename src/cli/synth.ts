import { toYaml } from '../manifest/write';
import { manifestFiles } from '../output/folder/layout';
import { deliver } from './deliver';
import { renderFleetBy, renderOne } from './fleet';
import { toFiles } from './fleet-threads';
import type { InputOptions } from './inputs';
import type { Io } from './io';
import { isDone, throwIfAnyFailed } from './per-cluster';
import { render } from './render';

export interface SynthOptions extends InputOptions {
  readonly output?: string;
  readonly check?: boolean;
}

export async function synth(options: SynthOptions, io: Io): Promise<void> {
  const { output, check, fleet, cluster } = options;
  if (output === undefined) return io.out(toYaml((await renderOne(options, io)).objects));
  if (fleet === undefined) {
    return deliver(manifestFiles((await render(options, io)).objects), 'synth', { output, check }, io);
  }
  const outcomes = await renderFleetBy(fleet, options, io, toFiles(io.threads));
  throwIfAnyFailed(outcomes, ', so nothing was written');
  const files = new Map<string, string>();
  for (const { name, value } of outcomes.filter(isDone)) {
    for (const [file, text] of value) files.set(`${name}/${file}`, text);
  }
  deliver(files, 'synth --fleet', { output, check, only: cluster }, io);
}
