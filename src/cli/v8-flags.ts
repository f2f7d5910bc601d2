// V8 takes a code cache, Node's own too, only under the flags that made it. So these are set after the bundle is loaded.
import { setFlagsFromString } from 'node:v8';

/** Saves collecting a small young generation, nearly all of which survives. */
const GROW_AT_ONCE = '--semi-space-growth-factor=16';

/** One synth ends before V8's optimiser earns back its cost. */
export function tuneForOneSynth(): void {
  setFlagsFromString(`--no-opt ${GROW_AT_ONCE}`);
}

/** A fleet or a check ends before the optimiser's inlining earns back its cost. */
export function tuneForLongerRun(): void {
  setFlagsFromString(`--no-turbo-inlining ${GROW_AT_ONCE}`);
}

/** Undoes `tuneForLongerRun` while a thread starts. */
export function restoreDefaults(): void {
  setFlagsFromString('--turbo-inlining --semi-space-growth-factor=2');
}
