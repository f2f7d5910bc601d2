import { hasIdentity, KubeObject, stableName } from '../manifest/object';
import { formatRef } from '../manifest/resource';
import { isRecord } from '../util/data';
import { writeYaml } from '../yaml/write';

export interface SerializerOptions {
  /**
   * Hides `checksum/` annotations and the hashes in Jobs' names, which change with any config or image.
   * @default false
   */
  readonly maskChecksums?: boolean;
  /**
   * Hides image tags and version labels, which change with every upgrade.
   * @default false
   */
  readonly maskVersions?: boolean;
}

/** What `expect.addSnapshotSerializer` takes, in jest and in vitest. */
export interface SnapshotSerializer {
  test(value: unknown): boolean;
  serialize(value: unknown): string;
}

const FIRST_KEYS = ['apiVersion', 'kind', 'metadata', 'name'];

/** A Chart or an ApiObject. */
function isSynthesisable(value: unknown): value is { toJson(): unknown } {
  return isRecord(value) && typeof value['toJson'] === 'function' && 'node' in value;
}

function isKubeObject(value: unknown): value is KubeObject {
  // A construct has these fields too, but is no data.
  return hasIdentity(value) && !('toJson' in value);
}

/** By code point, so that the order is the same in every locale. */
function compare(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}

function masked(key: string, text: string, { maskChecksums, maskVersions }: SerializerOptions): string {
  if (maskChecksums && key.startsWith('checksum/')) return '<checksum>';
  if (maskVersions && (key === 'app.kubernetes.io/version' || key === 'helm.sh/chart')) return '<version>';
  return maskVersions && key === 'image'
    ? text.replace(/(:[^:/@]+)?(@.*)?$/, (suffix) => suffix && ':<version>')
    : text;
}

function tidy(value: unknown, options: SerializerOptions, key = ''): unknown {
  if (typeof value === 'string') return masked(key, value, options);
  if (Array.isArray(value)) return value.map((item) => tidy(item, options));
  if (!isRecord(value)) return value;
  const rank = (name: string): string =>
    `${FIRST_KEYS.includes(name) ? FIRST_KEYS.indexOf(name) : FIRST_KEYS.length}${name}`;
  const keys = Object.keys(value).sort((one, other) => compare(rank(one), rank(other)));
  return Object.fromEntries(keys.map((name) => [name, tidy(value[name], options, name)]));
}

function print(objects: readonly KubeObject[], options: SerializerOptions): string {
  const documents = objects.map((object) => {
    const { kind, metadata } = object;
    const hashed = options.maskChecksums && stableName(object) !== metadata.name;
    const name = hashed ? `${stableName(object)}-<checksum>` : metadata.name;
    const title = `# ${formatRef({ kind, name, namespace: metadata.namespace })}\n`;
    return title + writeYaml(tidy({ ...object, metadata: { ...metadata, name } }, options));
  });
  return documents.sort(compare).join('---\n').trimEnd();
}

/** Prints a Chart, an object or a list of objects as YAML: a titled document for each, by kind, namespace and name. */
export function manifestSerializer(options: SerializerOptions = {}): SnapshotSerializer {
  return {
    test: (value) =>
      isSynthesisable(value) ||
      (Array.isArray(value) ? value.length > 0 && value.every(isKubeObject) : isKubeObject(value)),
    serialize: (value) => print([isSynthesisable(value) ? value.toJson() : value].flat() as KubeObject[], options),
  };
}
