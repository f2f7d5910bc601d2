import type { KnownNotice } from '../settings/report';
import { decodeText } from '../yaml/decode';
import { YamlError } from '../yaml/error';
import type { YamlNode } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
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

/** Parses a file within the limits. Throws a `YamlError`. */
export function parseFile(bytes: Uint8Array): YamlNode[] {
  if (bytes.length > MAX_FILE_BYTES)
    throw new YamlError('The file is larger than 10 MiB. Check that it is the right one.');
  return parseYaml(decodeText(bytes).replace(HELM_GET_VALUES_HEADER, ''));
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
  const named = all.filter(({ chart }) => /(^|\/)hami\/?$/.test(chart ?? ''));
  const [wrapped, second] = named.length > 0 ? named : all.filter(({ chart = 'hami' }) => /hami|vgpu/.test(chart));
  if (wrapped === undefined) {
    throw new YamlError(
      'This holds Kubernetes objects, but no HelmRelease and no Application for a chart called hami. Give a values file.',
      objects[0]?.line,
    );
  }
  if (second) throw new YamlError("This holds several Helm releases. Give a file with only HAMi's.", objects[0]?.line);
  const { layers, notices } = valuesOf(source, wrapped.values ? [wrapped.values] : []);
  const unread = wrapped.unread.map(({ subject, location }): KnownNotice => ({
    severity: 'warning',
    id: 'unread-values',
    subject,
    location,
    message: 'Is not read. Give what it holds as another -f file, or under patches.',
  }));
  return { ...wrapped, layers: [...layers, ...wrapped.parameters], notices: [...notices, ...unread] };
}

/** Takes plain values, or an umbrella chart's, where HAMi gets its own block and `global`. */
export function valuesOf(source: string, documents: readonly YamlNode[]): ValuesFile {
  const layers: Layer[] = [];
  const notices: KnownNotice[] = [];
  for (const node of documents) {
    const block = node.kind === 'map' ? node.entries.get('hami') : undefined;
    if (node.kind !== 'map' || block === undefined) {
      if (node.kind !== 'scalar' || node.value !== null) layers.push({ source, path: [], node });
      continue;
    }
    layers.push({ source, path: [], node: block, prefix: ['hami'] });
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
