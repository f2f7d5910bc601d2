// Finds the values inside a Flux HelmRelease, an Argo CD Application, or a HelmChart of K3s or RKE2.
import { formatPath, Path } from '../util/path';
import { lineAt, nodeAt, YamlNode } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import { YamlError } from '../yaml/error';
import type { Given } from './given';
import { Layer, locationOf } from './layer';
import { assignment } from './set-flag';

export interface Wrapped {
  readonly chart?: string;
  /** Later ones win. */
  readonly values: readonly (YamlNode | undefined)[];
  readonly stage?: Layer['stage'];
  readonly parameters: readonly Layer[];
  readonly release?: Given;
  readonly namespace?: Given;
  readonly chartVersion?: Given;
  /** The field that has Helm make the namespace. */
  readonly createNamespace?: Given;
  /** Fields that change the install, but that we cannot follow. */
  readonly unread: readonly Given[];
}

function reader(source: string, document: YamlNode): (...path: Path) => Given | undefined {
  return (...path) => {
    const node = nodeAt(document, path);
    if (
      node === undefined ||
      (node.kind === 'scalar' && !node.value) ||
      (node.kind === 'list' && node.items.length === 0)
    )
      return undefined;
    return {
      text: node.kind === 'scalar' ? node.text : '',
      subject: formatPath(path),
      location: locationOf(source, lineAt(document, path)),
    };
  };
}

/** One for each Helm release that a Kubernetes object describes. */
export function unwrap(source: string, document: YamlNode): Wrapped[] {
  const kind = reader(source, document)('kind')?.text;
  if (kind === 'HelmRelease') return [fromHelmRelease(source, document)];
  if (kind === 'HelmChart' || kind === 'HelmChartConfig') {
    // Flux has a HelmChart too, which holds no values.
    const isK3s = reader(source, document)('apiVersion')?.text.startsWith('helm.cattle.io/');
    return isK3s ? [fromK3s(source, document, kind === 'HelmChartConfig')] : [];
  }
  if (kind !== 'Application') return [];
  const sources = nodeAt(document, ['spec', 'sources']);
  const paths =
    sources?.kind === 'list' ? sources.items.map((_, index) => ['spec', 'sources', index]) : [['spec', 'source']];
  return paths
    .filter((path) => nodeAt(document, [...path, 'helm']) ?? nodeAt(document, [...path, 'chart']))
    .map((path) => fromApplication(source, document, path));
}

function fromHelmRelease(source: string, document: YamlNode): Wrapped {
  const at = reader(source, document);
  const [name, target] = [at('metadata', 'name'), at('spec', 'targetNamespace')];
  const chart = ['spec', 'chart', 'spec'];
  return {
    chart: (at(...chart, 'chart') ?? at('spec', 'chartRef', 'name'))?.text,
    values: [nodeAt(document, ['spec', 'values'])],
    parameters: [],
    release: at('spec', 'releaseName') ?? (name && target ? { ...name, text: `${target.text}-${name.text}` } : name),
    namespace: target ?? at('metadata', 'namespace'),
    chartVersion: at(...chart, 'version'),
    createNamespace: at('spec', 'install', 'createNamespace'),
    unread: [at('spec', 'valuesFrom'), at('spec', 'postRenderers'), at(...chart, 'valuesFiles')].filter(
      (field) => field !== undefined,
    ),
  };
}

function fromApplication(source: string, document: YamlNode, path: Path): Wrapped {
  const at = reader(source, document);
  const helm = [...path, 'helm'];
  const valuesObject = nodeAt(document, [...helm, 'valuesObject']);
  const list = nodeAt(document, [...helm, 'parameters']);
  const parameters = (list?.kind === 'list' ? list.items : []).map((item) => {
    const text = (field: string): string => {
      const node = nodeAt(item, [field]);
      return node?.kind === 'scalar' ? node.text : '';
    };
    const layer = assignment(
      locationOf(source, item.line),
      text('name'),
      text('value'),
      text('forceString') === 'true',
    );
    if (layer === undefined)
      throw new YamlError('This parameter has no valid name. Give one such as scheduler.replicas.', item.line);
    return layer;
  });
  return {
    chart: (at(...path, 'chart') ?? at(...path, 'path'))?.text,
    values: [valuesObject ?? embedded(nodeAt(document, [...helm, 'values']))],
    parameters,
    release: at(...helm, 'releaseName') ?? at('metadata', 'name'),
    namespace: at('spec', 'destination', 'namespace'),
    chartVersion: at(...path, 'chart') && at(...path, 'targetRevision'),
    // Argo CD itself drops `values` when there is a `valuesObject`.
    unread: [at(...helm, 'valueFiles'), at(...helm, 'fileParameters'), valuesObject && at(...helm, 'values')].filter(
      (field) => field !== undefined,
    ),
  };
}

/** A HelmChartConfig adds values to the HelmChart of its name, which may be in another file or already in the cluster. */
function fromK3s(source: string, document: YamlNode, isConfig: boolean): Wrapped {
  const at = reader(source, document);
  const [name, chart] = [at('metadata', 'name'), at('spec', 'chart')];
  const [, archive, version] = /([^/]+?)-(v?\d[^/]*)\.tgz(?:\?.*)?$/.exec(chart?.text ?? '') ?? [];
  const set = nodeAt(document, ['spec', 'set']);
  const pairs = [...(set?.kind === 'map' ? set.entries : [])].sort(([one], [other]) => (one < other ? -1 : 1));
  const readsSet = !isConfig && set?.kind === 'map';
  return {
    chart: archive ?? (chart ?? name)?.text,
    values: [embedded(nodeAt(document, ['spec', 'valuesContent'])), embedded(nodeAt(document, ['spec', 'values']))],
    stage: isConfig ? 'config' : 'chart',
    parameters: readsSet ? pairs.map(([key, node]) => fromK3sSet(source, key, node)) : [],
    release: name,
    namespace: isConfig ? undefined : (at('spec', 'targetNamespace') ?? at('metadata', 'namespace')),
    chartVersion: chart && version ? { ...chart, text: version } : at('spec', 'version'),
    createNamespace: at('spec', 'createNamespace'),
    unread: [at('spec', 'valuesSecrets'), readsSet ? undefined : at('spec', 'set')].filter(
      (field) => field !== undefined,
    ),
  };
}

/** The controller passes numbers, true, false and null to `--set`, and the rest to `--set-string` with commas escaped. */
function fromK3sSet(source: string, key: string, node: YamlNode): Layer {
  if (node.kind !== 'scalar') {
    throw new YamlError(`"set" takes only strings and numbers. Move ${key} to valuesContent.`, node.line);
  }
  const isTyped = Number.isInteger(node.value) || /^(true|false|null)$/i.test(node.text);
  const value = isTyped
    ? String(node.value)
    : node.text.replace(/\\[^]|,/g, (token) => (token === ',' ? '\\,' : token));
  const layer = assignment(locationOf(source, node.line), key, value, !isTyped);
  if (layer === undefined) throw new YamlError('This is no valid key. Give one such as scheduler.replicas.', node.line);
  // K3s and RKE2 add globals of their own, such as clusterCIDR.
  return { ...layer, stage: 'set', shared: layer.path[0] === 'global' };
}

/** Parses values that are held as a string, at the lines that they have in the file. */
function embedded(node: YamlNode | undefined): YamlNode | undefined {
  if (node?.kind !== 'scalar') return node;
  const [values, second] = parseYaml('\n'.repeat(node.line) + node.text);
  if (second) throw new YamlError('These values hold a second document. Join the two.', second.line);
  return values;
}
