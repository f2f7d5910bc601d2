// What the tables in effects/ are written with. Nothing here or there may import the code under test.
import type { Install } from '../support/hami';

/** Values by their dotted keys. */
export type Values = Record<string, unknown>;

/** The objects, which are none after a refusal, and what was printed to standard error. */
export type Output = Install & { stdout: string; stderr: string };

export type Reader = (output: Output) => unknown;

/**
 * With `key` set to `value`, `read` gives `expected`, and without it something else. A RegExp is matched against a
 * string. `given` holds the other values that the key needs.
 */
export type Effect = [key: string, value: unknown, read: Reader, expected: unknown, given?: Values];

export const [EXTENDER, KUBE_SCHEDULER] = ['vgpu-scheduler-extender', 'kube-scheduler'];
export const [PLUGIN, MONITOR, MOCK] = ['device-plugin', 'vgpu-monitor', 'hami-mock-dp-cntr'];
export const [CREATE_JOB, PATCH_JOB] = ['create', 'patch'];

export function at(value: any, path: string): any {
  return path.split('.').reduce((parent, step) => parent?.[step], value);
}

export function flag(container: string, name: string): Reader {
  return (output) => output.flags(container)[name];
}

export function env(container: string, name: string): Reader {
  return (output) => output.env(container)[name];
}

export function ofContainer(container: string, path: string): Reader {
  return (output) => at(output.container(container), path);
}

/** A field of the pod that has this container. */
export function ofPod(container: string, path: string): Reader {
  return (output) => at(output.pod(container), path);
}

export function ofObject(kind: string, name: string, path: string): Reader {
  return (output) => at(output.find(kind, name), path);
}

/** A field of a file in a ConfigMap. */
export function ofFile(name: string, path: string): Reader {
  return (output) => at(output.file(name), path);
}

/** The host folder that a container has at this path. */
export function hostPath(container: string, mountPath: string): Reader {
  return (output) => output.mounts(container)[mountPath]?.hostPath?.path;
}

export function names(kind: string): Reader {
  return (output) => output.all(kind).map(({ metadata }) => metadata.name);
}

export function has(kind: string, name: string): Reader {
  return (output) => output.all(kind).some(({ metadata }) => metadata.name === name);
}

export function all(...readers: Reader[]): Reader {
  return (output) => readers.map((read) => read(output));
}

export const stderr: Reader = (output) => output.stderr;

export function given(values: Values, effects: Effect[]): Effect[] {
  return effects.map(([key, value, read, expected, own]) => [key, value, read, expected, { ...values, ...own }]);
}

/** `{ 'a.b': 1 }` as a values file has it. */
export function nested(values: Values): object {
  const root: any = {};
  for (const [key, value] of Object.entries(values)) {
    const steps = key.split('.');
    steps.slice(0, -1).reduce((parent, step) => (parent[step] ??= {}), root)[steps.at(-1)!] = structuredClone(value);
  }
  return root;
}
