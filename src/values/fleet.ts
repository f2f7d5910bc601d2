import { near } from '../util/nearest';
import type { Notice } from '../settings/report';
import { YamlError } from '../yaml/error';
import { formatPath, Path } from '../util/path';
import { holdsOnlyAnchors, YamlNode } from '../yaml/node';
import { locationOf } from './layer';
import type { Given, GivenProp } from './given';
import type { ValuesInput } from './resolve';
import { noticeOf, parseFile, ValuesFile, valuesOf } from './values-file';

/** A values file that the fleet names, and where it does so. */
export interface FileReference {
  readonly path: string;
  readonly location: string;
}

export type FleetLayer = FileReference | ValuesFile;

export interface Cluster extends Required<Pick<ValuesInput, 'given' | 'labels'>> {
  readonly name: string;
  /** The kubeconfig's context. It is the cluster's name unless the entry gives one, and never the current context. */
  readonly context: string;
  readonly layers: readonly FleetLayer[];
  /** What is wrong with its entry. */
  readonly errors: readonly Notice[];
}

export interface Fleet {
  /** These lie under each cluster's own. */
  readonly layers: readonly FleetLayer[];
  readonly clusters: readonly Cluster[];
  /** What is wrong with the file, outside any cluster's entry. */
  readonly errors: readonly Notice[];
}

const GIVEN: readonly GivenProp[] = ['kubeVersion', 'hamiVersion', 'namespace', 'release'];
const LABELS = Object.fromEntries(GIVEN.map((prop) => [prop, prop]));
/** One folder's name on any system, and never a hidden one. */
const CLUSTER_NAME = /^[a-z\d]([\w.-]{0,126}[a-z\d])?$/i;
const EXAMPLE = 'eu-1: { kubeVersion: v1.34.3 }';

export function readFleet(source: string, bytes: Uint8Array): Fleet {
  let root: YamlNode | undefined;
  try {
    const [first, second] = parseFile(bytes);
    if (second) throw new YamlError('A fleet is one document, and this is a second. Join the two.', second.line);
    root = first;
  } catch (error) {
    return { layers: [], clusters: [], errors: [noticeOf(source, error)] };
  }
  const reader = new Reader(source);
  const fields = reader.fields(root, [], ['values', 'clusters']);
  const layers = reader.layers(fields.get('values'), ['values']);
  const node = fields.get('clusters');
  // An empty fleet would remove every cluster's files, and is more likely a truncated file than a wish.
  if (node?.kind !== 'map' || node.entries.size === 0) {
    reader.error(node, ['clusters'], `Must map at least one name to its cluster, such as ${EXAMPLE}.`);
  }
  const names = new Map<string, string>();
  const clusters = [...(node?.kind === 'map' ? node.entries : [])].map(([name, entry]) => {
    const twin = names.get(name.toLowerCase());
    names.set(name.toLowerCase(), name);
    return readCluster(new Reader(source), name, entry, twin);
  });
  return { layers, clusters, errors: reader.errors };
}

function readCluster(reader: Reader, name: string, node: YamlNode, twin: string | undefined): Cluster {
  const path = ['clusters', name];
  if (!CLUSTER_NAME.test(name)) {
    const rule = 'up to 128 letters, digits, ".", "_" and "-", with a letter or digit at each end';
    reader.error(node, path, `This name cannot be a folder's. Use ${rule}.`);
  } else if (twin !== undefined) {
    reader.error(node, path, `Would share a folder with ${twin} where file names ignore case. Rename one.`);
  }
  const fields = reader.fields(node, path, [...GIVEN, 'context', 'values']);
  const given = GIVEN.flatMap((prop) => {
    const value = reader.text(fields.get(prop), [...path, prop]);
    return value ? [[prop, value]] : [];
  });
  const layers = reader.layers(fields.get('values'), [...path, 'values']);
  const context = reader.text(fields.get('context'), [...path, 'context'])?.text || name;
  return { name, context, given: Object.fromEntries(given), labels: LABELS, layers, errors: reader.errors };
}

function isAbsent(node: YamlNode): boolean {
  return node.kind === 'scalar' && node.value === null;
}

/** Reads parts of a fleet file, and collects what is wrong with them. */
class Reader {
  readonly errors: Notice[] = [];

  constructor(private readonly source: string) {}

  error(node: YamlNode | undefined, path: Path, message: string): void {
    const location = locationOf(this.source, node?.line);
    this.errors.push({ severity: 'error', subject: formatPath(path), location, message });
  }

  fields(node: YamlNode | undefined, path: Path, known: readonly string[]): ReadonlyMap<string, YamlNode> {
    if (node?.kind !== 'map') {
      if (node && !isAbsent(node)) this.error(node, path, `Must be a map with the fields ${known.join(', ')}.`);
      return new Map();
    }
    for (const [key, child] of node.entries) {
      if (known.includes(key) || (path.length === 0 && key.startsWith('x-') && holdsOnlyAnchors(child))) continue;
      const meant = near(key, known);
      const fix = `${meant ? `Did you mean ${meant}?` : `The fields are ${known.join(', ')}.`} A setting of HAMi goes in a map in the list "values".`;
      this.error(child, [...path, key], `Is no field of a ${path.length > 0 ? 'cluster' : 'fleet'}. ${fix}`);
    }
    return node.entries;
  }

  text(node: YamlNode | undefined, path: Path): Given | undefined {
    if (node === undefined) return undefined;
    if (node.kind !== 'scalar' || isAbsent(node))
      return void this.error(node, path, 'Must be text. Give it, or remove the field.');
    return { text: node.text, subject: formatPath(path), location: locationOf(this.source, node.line) };
  }

  layers(node: YamlNode | undefined, path: Path): FleetLayer[] {
    if (node === undefined || isAbsent(node)) return [];
    if (node.kind !== 'list') {
      this.error(node, path, 'Must be a list of files and maps, such as [base.yaml, { scheduler: { replicas: 3 } }].');
      return [];
    }
    return node.items.flatMap((item, index): FleetLayer[] => {
      if (item.kind === 'map') return [valuesOf(this.source, [item])];
      if (item.kind === 'scalar' && !isAbsent(item) && /^[^\0]+$/.test(item.text)) {
        return [{ path: item.text, location: locationOf(this.source, item.line) }];
      }
      this.error(item, [...path, index], "Must be a file's path or a map of values.");
      return [];
    });
  }
}
