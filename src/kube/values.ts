// Plain values in the form that the generated Kubernetes types take.

/** The generated types wrap a value that may be a number or a string. */
export function scalar<T extends string | number | undefined>(
  value: T,
): T extends undefined ? undefined : { value: T } {
  return (value === undefined ? undefined : { value }) as ReturnType<typeof scalar<T>>;
}

/** Requests or limits as strings, which is how the API server stores them. An empty map is left out. */
export function quantities(
  amounts: Readonly<Record<string, string | number>> = {},
): Record<string, { value: string }> | undefined {
  const entries = Object.entries(amounts).map(([name, amount]) => [name, scalar(String(amount))]);
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}
