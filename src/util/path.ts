/** The steps to a field: keys of maps and indexes of lists. */
export type Path = readonly (string | number)[];

/** Writes a path as people do: `spec.ports[0].name`, `labels["a.io/b"]`. */
export function formatPath(path: Path): string {
  return path
    .map((step, index) => {
      if (typeof step === 'number') return `[${step}]`;
      if (!/^[\w-]+$/.test(step)) return `[${JSON.stringify(step)}]`;
      return index === 0 ? step : `.${step}`;
    })
    .join('');
}
