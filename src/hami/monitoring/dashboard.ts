// Only the SDK's types are used, so that the package does not need it at run time.
import type {
  Dashboard,
  Panel,
  RowPanel,
  VariableModel,
  VariableType,
} from '@grafana/grafana-foundation-sdk/dashboard';
import type { Dataquery } from '@grafana/grafana-foundation-sdk/prometheus';
import { CARD, CONTAINER_ON_CARD, equals, Jobs, once, select } from './promql';

type Unit = 'bytes' | 'percent' | 'percentunit' | 'none';
/** An expression and its legend. Absent when it needs an exporter that the install lacks. */
type Query = readonly [expr: string | undefined, legend: string];
type PanelPlan = readonly [title: string, unit: Unit, ...queries: Query[]];

interface RowPlan {
  readonly title: string;
  readonly type: 'stat' | 'timeseries';
  readonly panels: readonly PanelPlan[];
}

const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };
const GRID_WIDTH = 24;
const MAX_UID_LENGTH = 40;
const ON_NODES = 'node=~"$node"';
const IN_NAMESPACES = 'namespace=~"$namespace"';

function rowsOf({ scheduler, plugin }: Jobs): RowPlan[] {
  const series = (job: string | undefined, labels: string, metric: string, ...matchers: string[]): string | undefined =>
    job && once(labels, select(metric, equals('job', job), ON_NODES, ...matchers));
  const ofBookings = (metric: string): string | undefined =>
    series(scheduler, 'namespace, pod, container_index, device_uuid', metric, IN_NAMESPACES);
  const ofContainers = (metric: string): string | undefined => series(plugin, CONTAINER_ON_CARD, metric, IN_NAMESPACES);

  const capacity = series(scheduler, CARD, 'hami_gpu_memory_limit_bytes');
  const booked = series(scheduler, CARD, 'hami_gpu_memory_allocated_bytes');
  const used = series(plugin, CARD, 'hami_host_gpu_memory_used_bytes');
  const coresBooked = series(scheduler, CARD, 'hami_gpu_core_allocated_ratio');
  const coresUsed = series(plugin, CARD, 'hami_host_gpu_utilization_ratio');
  const sharers = series(scheduler, CARD, 'hami_gpu_shared_count');

  /** One aggregation of several series, each named after its group and its meaning. */
  const by = (operator: string, labels: string[], named: Record<string, string | undefined>): Query[] =>
    Object.entries(named).map(([meaning, expr]) => [
      expr && `${operator} by (${labels.join(', ')}) (${expr})`,
      [...labels.map((label) => `{{${label}}}`), meaning].join(' '),
    ]);
  const ofCards = (what: string, labels: string[]): PanelPlan[] => [
    [`Memory by ${what}`, 'bytes', ...by('sum', labels, { capacity, booked, used })],
    [`Cores by ${what}`, 'percent', ...by('avg', labels, { booked: coresBooked, used: coresUsed })],
    [`Containers by ${what}`, 'none', ...by('sum', labels, { shares: sharers })],
  ];
  const memory = {
    booked: ofBookings('hami_vgpu_memory_allocated_bytes'),
    used: ofContainers('hami_vgpu_memory_used_bytes'),
  };
  const cores = {
    booked: ofBookings('hami_vgpu_core_allocated_ratio'),
    used: ofContainers('hami_container_device_utilization_ratio'),
  };
  const ofPods = (what: string, labels: string[]): PanelPlan[] => [
    [`Memory by ${what}`, 'bytes', ...by('sum', labels, memory)],
    [`Cores by ${what}, in percent of one card`, 'percent', ...by('sum', labels, cores)],
  ];
  return [
    {
      title: 'Cluster',
      type: 'stat',
      panels: [
        ['Cards', 'none', [`count(${capacity})`, 'cards']],
        ['Memory capacity', 'bytes', [`sum(${capacity})`, 'capacity']],
        ['Memory booked', 'percentunit', [`sum(${booked}) / sum(${capacity})`, 'booked']],
        ['Memory used', 'bytes', [used && `sum(${used})`, 'used']],
        ['Most free memory on one card', 'bytes', [`max(${capacity} - ${booked})`, 'free']],
        ['Cores used', 'percent', [coresUsed && `avg(${coresUsed})`, 'used']],
      ],
    },
    { title: 'Nodes', type: 'timeseries', panels: ofCards('node', ['node']) },
    { title: 'Cards', type: 'timeseries', panels: ofCards('card', ['node', 'device_uuid']) },
    { title: 'Namespaces', type: 'timeseries', panels: ofPods('namespace', ['namespace']) },
    { title: 'Pods', type: 'timeseries', panels: ofPods('pod', ['namespace', 'pod']) },
  ];
}

function panelOf(type: RowPlan['type'], [title, unit, ...queries]: PanelPlan): Panel | undefined {
  const instant = type === 'stat';
  const targets = queries.flatMap(([expr, legendFormat], position) => {
    if (expr === undefined) return [];
    const refId = String.fromCharCode('A'.charCodeAt(0) + position);
    // The SDK marks a query by a method, which JSON leaves out.
    const target: Dataquery = { refId, expr, legendFormat, instant, range: !instant, _implementsDataqueryVariant() {} };
    return target;
  });
  if (targets.length === 0) return undefined;
  const options = instant
    ? { colorMode: 'none', graphMode: 'none', reduceOptions: { calcs: ['lastNotNull'] } }
    : { legend: { showLegend: true, displayMode: 'table', placement: 'bottom', calcs: ['lastNotNull'] } };
  const fieldConfig = { defaults: { unit, min: 0 }, overrides: [] };
  return { type, title, datasource: DATASOURCE, targets, options, fieldConfig };
}

/** Each row's panels share its width. */
function layOut(rows: readonly RowPlan[]): (Panel | RowPanel)[] {
  const placed: (Panel | RowPanel)[] = [];
  let y = 0;
  for (const { title, type, panels: plans } of rows) {
    const gridPos = { x: 0, y, w: GRID_WIDTH, h: 1 };
    placed.push({ type: 'row', id: placed.length + 1, title, collapsed: false, panels: [], gridPos });
    const panels = plans.flatMap((plan) => panelOf(type, plan) ?? []);
    const [w, h] = [Math.floor(GRID_WIDTH / panels.length), type === 'stat' ? 4 : 10];
    for (const [column, panel] of panels.entries()) {
      placed.push({ ...panel, id: placed.length + 1, gridPos: { x: column * w, y: y + 1, w, h } });
    }
    y += 1 + h;
  }
  return placed;
}

function labelVariable(name: string, metric: string, job: string): VariableModel {
  return {
    type: 'query' as VariableType,
    name,
    datasource: DATASOURCE,
    query: `label_values(${select(metric, equals('job', job))}, ${name})`,
    // When the time range changes.
    refresh: 2,
    multi: true,
    includeAll: true,
    allValue: '.*',
    current: { text: 'All', value: '$__all' },
  };
}

/** The dashboard as JSON. `name` is the install's. */
export function dashboardJson(name: string, jobs: Jobs): string {
  const dashboard: Dashboard = {
    uid: name.slice(0, MAX_UID_LENGTH),
    title: `HAMi GPUs (${name})`,
    description: 'Booked is what pods asked for, as the scheduler counts it. Used is what the cards report.',
    tags: ['hami', 'gpu'],
    schemaVersion: 39,
    editable: false,
    refresh: '1m',
    time: { from: 'now-6h', to: 'now' },
    annotations: {},
    templating: {
      list: [
        { type: 'datasource' as VariableType, name: 'datasource', query: 'prometheus' },
        labelVariable('node', 'hami_gpu_memory_limit_bytes', jobs.scheduler),
        labelVariable('namespace', 'hami_vgpu_memory_allocated_bytes', jobs.scheduler),
      ],
    },
    panels: layOut(rowsOf(jobs)),
  };
  return `${JSON.stringify(dashboard, null, 2)}\n`;
}
