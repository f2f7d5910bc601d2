/** People set a scaling of 0.25 to get quarters. Says what it does instead, if it is below 1. */
export function shrinkingWarning(scaling: unknown, what: 'memory' | 'cores'): string | undefined {
  // In a node's entry, 0 means "as for the other nodes".
  if (typeof scaling !== 'number' || scaling <= 0 || scaling >= 1) return undefined;
  return `Each card offers only ${Number((scaling * 100).toPrecision(6))}% of its ${what} in all, and the rest stays idle. This does not size a slice: for that, keep 1 and let pods ask for their share.`;
}
