// V8 takes a code cache, Node's own too, only under the flags that made it. So these are set after the bundle is loaded.
import { setFlagsFromString } from 'node:v8';

/** Saves collecting a small young generation, nearly all of which survives. */
const GROW_AT_ONCE = '--semi-space-growth-factor=16';

/** A synth spreads its time over so much code that the optimiser never earns back its cost. A fleet needs the cores. */
export function tuneForSynth(): void {
  setFlagsFromString(`--no-opt --no-parallel-scavenge ${GROW_AT_ONCE}`);
}

/** A check ends before the optimiser's inlining earns back its cost. */
export function tuneForOtherCommands(): void {
  setFlagsFromString(`--no-turbo-inlining ${GROW_AT_ONCE}`);
}
