import type { Field } from '../../manifest/field';
import type { ObjectIndex } from '../../manifest/object-index';
import type { Resource } from '../../manifest/resource';

/** A PromQL expression of a rule or a dashboard. */
export interface Query {
  readonly at: Field;
  /** Every identifier outside strings and label matchers: metric names, and also functions and keywords. */
  readonly words: ReadonlySet<string>;
}

const RULE_KINDS = ['PrometheusRule', 'VMRule'];
const QUERYING_KINDS = [...RULE_KINDS, 'GrafanaDashboard', 'ConfigMap'];

function rulesOf(resource: Resource): Field[] {
  const groups = RULE_KINDS.includes(resource.kind) ? resource.get('spec', 'groups').items : [];
  return groups.flatMap((group) => group.get('rules').items);
}

function dashboardsOf(resource: Resource): Field[] {
  if (resource.kind === 'GrafanaDashboard') return [resource.get('spec', 'json')];
  const files = resource.kind === 'ConfigMap' ? resource.get('data').entries : [];
  return files
    .filter(([name]) => resource.labels.has('grafana_dashboard') || name.endsWith('.json'))
    .map(([, at]) => at);
}

function wordsOf(expression: string): Set<string> {
  const named = [...expression.matchAll(/__name__\s*=\s*"(\w+)"/g)].map(([, name = '']) => name);
  const bare = expression.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*/g, ' ').replace(/\{[^{}]*\}|\$\w+/g, ' ');
  return new Set([...(bare.match(/[\w:]+/g) ?? []), ...named]);
}

/** Panels keep their query in `expr`, and variables in `query`. Reading the JSON as text also takes a templated one. */
function dashboardQueries(at: Field): Query[] {
  const strings = (at.text ?? '').matchAll(/"(?:expr|query)"\s*:\s*"((?:\\.|[^"\\])*)"/g);
  const unescape = (text: string): string => text.replace(/\\(.)/g, (_, next) => (/[nrt]/.test(next) ? '\n' : next));
  return [...strings].map(([, text = '']) => ({ at, words: wordsOf(unescape(text)) }));
}

export function queriesOf(index: ObjectIndex): Query[] {
  return index.resources
    .filter((resource) => QUERYING_KINDS.includes(resource.kind) && !index.replaced.has(resource))
    .flatMap((resource) => [
      ...rulesOf(resource).map((rule) => ({ at: rule.get('expr'), words: wordsOf(rule.get('expr').text ?? '') })),
      ...dashboardsOf(resource).flatMap(dashboardQueries),
    ]);
}

/** The metrics that recording rules make. */
export function recordedMetricsOf(index: ObjectIndex): ReadonlySet<string> {
  return new Set(index.resources.flatMap(rulesOf).flatMap((rule) => rule.get('record').text ?? []));
}
