const UNITS = new Map<string, number>([
  ...['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'].map((unit, at) => [unit, 1000 ** (at - 3)] as const),
  ...['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'].map((unit, at) => [unit, 1024 ** (at + 1)] as const),
]);

/** The amount that a quantity such as `500m` or `1Gi` stands for. Nothing, if it is no quantity. */
export function amountOf(quantity: unknown): number | undefined {
  const [, digits, unit = ''] = /^\+?([\d.]+(?:e[-+]?\d+)?)([a-z]*)$/i.exec(String(quantity)) ?? [];
  const factor = UNITS.get(unit);
  return digits === undefined || factor === undefined ? undefined : Number((Number(digits) * factor).toPrecision(15));
}
