// What cdk8s's `toJson` makes of a manifest, in one pass where it takes several. A test holds the two equal.
import { ApiObjectProps, App, Chart, Lazy } from 'cdk8s';

const plainCharts = new WeakSet<Chart>();

/** A Chart for no user's code to see. So it has no custom resolver, and its objects change only by JSON patches. */
export function privateChart(id: string): Chart {
  const chart = new Chart(new App(), id);
  if (!process.env.CDK8S_DISABLE_SORT) plainCharts.add(chart);
  return chart;
}

/** Whether `finish` can stand in for cdk8s on this Chart's unpatched objects. */
export function isPlain(chart: Chart): boolean {
  return plainCharts.has(chart);
}

export function finish({ apiVersion, kind, metadata, ...body }: ApiObjectProps): ApiObjectProps {
  return { apiVersion, kind, metadata: sorted(metadata, true), ...(sorted(body, false) as object) } as ApiObjectProps;
}

/** A copy with sorted keys, with what a `Lazy` produces, and without nulls. */
function sorted(value: unknown, dropsEmpty: boolean): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (Array.isArray(value)) return value.map((item) => sorted(item, dropsEmpty));
  if (value instanceof Lazy) return sorted(value.produce(), dropsEmpty);
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value).sort()) {
    const child = sorted((value as Record<string, unknown>)[key], dropsEmpty);
    if (child !== undefined) copy[key] = child;
  }
  return dropsEmpty && Object.keys(copy).length === 0 ? undefined : copy;
}
