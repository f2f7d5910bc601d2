import type { Field } from '../manifest/field';
import { Resource } from '../manifest/resource';
import { append } from '../util/maps';
import { YamlError } from '../yaml/error';
import { isRecord } from '../util/data';
import { toJson } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import { withoutDefaults } from './defaults';

const STATED_METADATA = ['labels', 'annotations', 'finalizers'];

/** Labels and annotations that controllers and deployment tools keep for themselves. */
const BOOKKEEPING = [
  /^kubectl\.kubernetes\.io\/(last-applied-configuration|restartedAt)$/,
  /^(deployment\.kubernetes\.io\/revision|deprecated\.daemonset\.template\.generation)$/,
  /^(batch\.kubernetes\.io\/)?(job-name|controller-uid)$/,
  /^argocd\.argoproj\.io\/(tracking-id|instance|installation-id)$/,
  /^(kustomize|helm)\.toolkit\.fluxcd\.io\/(name|namespace)$/,
];

function remove(holder: Field, ...keys: string[]): void {
  for (const key of keys) if (isRecord(holder.value)) delete holder.value[key];
}

function set(holder: Field, key: string, value: unknown): void {
  if (isRecord(holder.value)) holder.value[key] = value;
}

/**
 * Two versions of an object, each reduced to what it means. Whatever the cluster fills in stays as it is when the
 * newer version is silent about it, so it is taken out of the older.
 */
export function normalisePair(before: Resource, after: Resource): [unknown, unknown] {
  const [older, newer] = [normalise(before), normalise(after)];
  const keep = (old: Field, next: Field | undefined, ...keys: string[]): void =>
    remove(old, ...keys.filter((key) => next && !next.get(key).exists));
  const namesake = (item: Field, list: Field): Field | undefined =>
    list.items.find((other) => other.get('name').text === item.get('name').text);

  keep(older.get('metadata'), newer.get('metadata'), 'finalizers');
  for (const webhook of older.get('webhooks').items) {
    keep(webhook.get('clientConfig'), namesake(webhook, newer.get('webhooks'))?.get('clientConfig'), 'caBundle');
  }
  if (older.kind === 'ServiceAccount') keep(older.root, newer.root, 'secrets');
  if (older.kind === 'Job') keep(older.get('spec'), newer.get('spec'), 'selector');
  if (older.kind === 'Service') {
    const [spec, next] = [older.get('spec'), newer.get('spec')];
    keep(spec, next, 'clusterIPs', 'ipFamilies', 'healthCheckNodePort');
    if (spec.get('clusterIP').text !== 'None') keep(spec, next, 'clusterIP');
    const ports = next.get('type').exists ? spec.get('ports').items : [];
    for (const port of ports) keep(port, namesake(port, next.get('ports')), 'nodePort');
  }
  return [older.root.value, newer.root.value];
}

function normalise(original: Resource): Resource {
  const stated = new Resource(structuredClone(original.root.value));
  const metadata = stated.get('metadata');
  remove(stated.root, 'status');
  remove(metadata, ...metadata.keys.filter((key) => !STATED_METADATA.includes(key)));
  for (const holder of [metadata, stated.get('spec', 'template', 'metadata')]) {
    for (const map of [holder.get('labels'), holder.get('annotations')]) {
      remove(map, ...map.keys.filter((key) => BOOKKEEPING.some((pattern) => pattern.test(key))));
    }
  }
  if (stated.kind === 'Secret') encodeStringData(stated);

  const resource = new Resource(withoutDefaults(stated.root.value, stated.kind));
  if (/^(Cluster)?Role$/.test(resource.kind)) set(resource.root, 'rules', verbsByTarget(resource.get('rules')));
  if (resource.kind === 'ConfigMap') {
    for (const [name, file] of resource.get('data').entries) set(resource.get('data'), name, parseFile(name, file));
  }
  return resource;
}

function encodeStringData(secret: Resource): void {
  const encoded = [...secret.get('stringData').textMap].map(([key, text]) => [
    key,
    Buffer.from(text).toString('base64'),
  ]);
  set(secret.root, 'data', Object.fromEntries([...secret.get('data').textMap, ...encoded]));
  remove(secret.root, 'stringData');
}

/** How a role's rules are grouped means nothing. */
function verbsByTarget(rules: Field): Record<string, { verbs: string[] }> {
  const verbs = new Map<string, string[]>();
  for (const rule of rules.items) {
    const names = rule.get('resourceNames').texts;
    const targets = rule
      .get('apiGroups')
      .texts.flatMap((group) => rule.get('resources').texts.map((name) => (group ? `${name}.${group}` : name)))
      .flatMap((target) => (names.length > 0 ? names.map((name) => `${target} named ${name}`) : target));
    for (const target of [...targets, ...rule.get('nonResourceURLs').texts]) {
      for (const verb of rule.get('verbs').texts) append(verbs, target, verb);
    }
  }
  return Object.fromEntries([...verbs].map(([target, list]) => [target, { verbs: [...new Set(list)].sort() }]));
}

/** A YAML or JSON file as data. Any other file, and one that cannot be parsed, stays text. */
function parseFile(name: string, file: Field): unknown {
  if (file.text === undefined || !/\.(ya?ml|json)$/i.test(name)) return file.value;
  try {
    // A JSON reader refuses much that a YAML reader takes.
    if (/\.json$/i.test(name)) JSON.parse(file.text);
    const documents = parseYaml(file.text).map(toJson);
    return documents.length === 1 ? documents[0] : documents;
  } catch (error) {
    if (error instanceof YamlError || error instanceof SyntaxError) return file.value;
    throw error;
  }
}
