import type { KnownNotice } from '../settings/report';
import { formatPath } from '../util/path';
import { decodeText } from '../yaml/decode';
import { YamlError } from '../yaml/error';
import { holdsOnlyAnchors, YamlNode } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import { noticeAt } from './given';
import { KEY_TREE } from './keys/tree';
import { Layer, locationOf } from './layer';
import { unwrap, Wrapped } from './wrappers';

export const MAX_FILE_BYTES = 10 * 1024 * 1024;

/** What one file, or one inline map, holds. */
export interface ValuesFile extends Pick<Wrapped, 'release' | 'namespace' | 'chartVersion'> {
  readonly layers: readonly Layer[];
  readonly notices: readonly KnownNotice[];
  /** It could not be read, so errors that follow from its absence would only mislead. */
  readonly broken?: boolean;
}

const HELM_GET_VALUES_HEADER = /^(USER-SUPPLIED|COMPUTED) VALUES:[ \t]*$/m;

/** Throws a `YamlError`. */
export function decodeFile(bytes: Uint8Array): string {
  if (bytes.length > MAX_FILE_BYTES)
    throw new YamlError('The file is larger than 10 MiB. Check that it is the right one.');
  return decodeText(bytes);
}

/** Parses a file within the limits. Throws a `YamlError`. */
export function parseFile(bytes: Uint8Array): YamlNode[] {
  return parseYaml(decodeFile(bytes).replace(HELM_GET_VALUES_HEADER, ''));
}

export function noticeOf(source: string, error: unknown): KnownNotice {
  if (!(error instanceof YamlError)) throw error;
  return { severity: 'error', subject: '', location: locationOf(source, error.line), message: error.message };
}

export function readValuesFile(source: string, bytes: Uint8Array): ValuesFile {
  try {
    // This is what a command that failed leaves in a pipe or a file.
    if (bytes.length === 0) {
      const message = 'Is empty, so it sets nothing. If that is meant, write {} in it.';
      return {
        layers: [],
        notices: [{ severity: 'warning', id: 'empty-values', subject: '', location: source, message }],
      };
    }
    const documents = parseFile(bytes);
    const objects = documents.filter(
      (node) => node.kind === 'map' && node.entries.has('kind') && node.entries.has('apiVersion'),
    );
    if (objects.length === 0) return valuesOf(source, documents);
    const stray = documents.find((node) => !objects.includes(node));
    if (stray)
      throw new YamlError('These values stand among Kubernetes objects. Move them to a file of their own.', stray.line);
    return fromWrapper(source, objects);
  } catch (error) {
    return { layers: [], notices: [noticeOf(source, error)], broken: true };
  }
}

function fromWrapper(source: string, objects: readonly YamlNode[]): ValuesFile {
  const all = objects.flatMap((object) => unwrap(source, object));
  const releases = all.filter(({ stage }) => stage !== 'config');
  const configs = all.filter(({ stage }) => stage === 'config');
  const [wrapped, second] = [releases, configs].map(forHami).find((found) => found.length > 0) ?? [];
  if (wrapped === undefined) {
    throw new YamlError(
      'This holds Kubernetes objects, but no HelmRelease, Application or HelmChart for a chart called hami. Give a values file.',
      objects[0]?.line,
    );
  }
  if (second) throw new YamlError("This holds several Helm releases. Give a file with only HAMi's.", objects[0]?.line);
  const own = wrapped.stage === 'chart' ? configs.filter(({ release }) => release?.text === wrapped.release?.text) : [];
  const parts = [wrapped, ...own].map((part) => contentsOf(source, part));
  const { release, namespace, chartVersion } = wrapped;
  const [layers, notices] = [parts.flatMap((part) => part.layers), parts.flatMap((part) => part.notices)];
  return { release, namespace, chartVersion, layers, notices };
}

function forHami(candidates: readonly Wrapped[]): Wrapped[] {
  const named = candidates.filter(({ chart }) => /(^|\/)hami\/?$/.test(chart ?? ''));
  return named.length > 0 ? named : candidates.filter(({ chart = 'hami' }) => /hami|vgpu/.test(chart));
}

function contentsOf(source: string, { values, stage, parameters, unread, createNamespace }: Wrapped): ValuesFile {
  const { layers, notices } = valuesOf(
    source,
    values.filter((node) => node !== undefined),
  );
  const remarks = unread.map((field) =>
    noticeAt(
      field,
      'warning',
      'unread-values',
      'Is not read. Give what it holds as another -f file, or under patches.',
    ),
  );
  if (createNamespace) {
    const message = 'Is not read. Create the namespace yourself, or set createNamespace in the values.';
    remarks.push(noticeAt(createNamespace, 'notice', 'unread-values', message));
  }
  return {
    layers: [...layers.map((layer) => ({ ...layer, stage })), ...parameters],
    notices: [...notices, ...remarks],
  };
}

/** Takes out the top-level keys, such as `x-common`, that are there only to define anchors for use further down. */
function withoutAnchorHolders(layer: Layer, notices: KnownNotice[]): Layer {
  const { node, source, prefix = [] } = layer;
  if (node.kind !== 'map') return layer;
  const entries = new Map(node.entries);
  for (const [key, child] of node.entries) {
    if (KEY_TREE.children.has(key) || !holdsOnlyAnchors(child)) continue;
    entries.delete(key);
    const place = { subject: formatPath([...prefix, key]), location: locationOf(source, child.line) };
    notices.push(noticeAt(place, 'notice', 'unread-values', 'Is no key of the values, so only its anchors are used.'));
  }
  return { ...layer, node: { ...node, entries } };
}

/** Takes plain values, or an umbrella chart's, where HAMi gets its own block and `global`. */
export function valuesOf(source: string, documents: readonly YamlNode[]): ValuesFile {
  const layers: Layer[] = [];
  const notices: KnownNotice[] = [];
  for (const node of documents) {
    const block = node.kind === 'map' ? node.entries.get('hami') : undefined;
    if (node.kind !== 'map' || block === undefined) {
      if (node.kind !== 'scalar' || node.value !== null)
        layers.push(withoutAnchorHolders({ source, path: [], node }, notices));
      continue;
    }
    layers.push(withoutAnchorHolders({ source, path: [], node: block, prefix: ['hami'] }, notices));
    for (const [key, child] of node.entries) {
      const location = locationOf(source, child.line);
      if (key === 'global') {
        layers.push({ source, path: [key], node: child, shared: true });
      } else if (key !== 'hami' && key !== 'enabled' && KEY_TREE.children.has(key)) {
        notices.push({
          severity: 'warning',
          id: 'unread-values',
          subject: key,
          location,
          message: 'Is not read, because it is outside the hami block. Move it there if it is for HAMi.',
        });
      } else if (key !== 'hami') {
        notices.push({
          severity: 'notice',
          id: 'unread-values',
          subject: key,
          location,
          message: 'Is not read, because it is outside the hami block.',
        });
      }
    }
  }
  return { layers, notices };
}
