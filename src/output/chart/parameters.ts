import { ALL_SETTINGS } from '../../hami/all-settings';
import type { Image } from '../../hami/common/images';
import type { NodeAffinity } from '../../hami/common/placement';
import type { Container, Pod } from '../../hami/common/resolve';
import { COMPONENT_LIST, Installation } from '../../hami/installation';
import { disruptionBudgetOf } from '../../hami/scheduler/resolve-replicas';
import { versionIn } from '../../hami/versions';
import { isRecord } from '../../util/data';
import { call, goString } from './functions';
import type { Placeholders } from './placeholders';
import { JsonSchema, narrowed, SCHEMAS } from './value-schemas';

/** A value that can be set at install time. */
export interface Parameter {
  readonly key: string;
  readonly value: unknown;
  readonly schema: JsonSchema;
}

interface ImageRules {
  readonly tag: string;
  readonly tagSchema: JsonSchema;
  /** The expression for an empty tag. */
  readonly fallback?: string;
}

export const CLUSTER_VERSION = '(semver .Capabilities.KubeVersion.Version)';
const CLUSTER_TAG = `(printf "v%d.%d.%d" ${['Major', 'Minor', 'Patch'].map((part) => `${CLUSTER_VERSION}.${part}`).join(' ')})`;
/** No user asks for this many. */
const REPLICAS_STAND_IN = 1_999_999_973;

const KEYS = new Map(ALL_SETTINGS.map(({ prop, key }) => [prop, key]));

/** A chart's parameter has the key that the same setting has in values files. */
function keyOf(path: string, name: string): string {
  const key = KEYS.get(`${path}.${name}`);
  if (key === undefined) throw new Error(`${path}.${name} has no values key.`);
  return key;
}

function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

/** Swaps what can be set at install time for placeholders, and lists those values with their defaults. */
export class Parameters {
  readonly list: Parameter[] = [];
  readonly installation: Installation;

  constructor(
    private readonly real: Installation,
    private readonly placeholders: Placeholders,
    namespace: string,
  ) {
    const { props, release, hamiVersion } = real;
    this.add('global.imageRegistry', props.images?.registry ?? '', SCHEMAS.registry);
    this.add('global.imageTag', props.images?.tag ?? '', this.hamiTagSchema(props.images?.tag));
    this.add('global.imagePullSecrets', props.images?.pullSecrets ?? [], SCHEMAS.pullSecrets);
    const extenderTag = '(default .Values.global.imageTag .Values.scheduler.extender.image.tag)';
    const inTag = `(regexFind ${goString(`^v?${escapeRegExp(release.minor)}\\.\\d+`)} ${extenderTag} | trimPrefix "v")`;
    const { replicas, disruptionBudget } = this.replication();
    const parts = COMPONENT_LIST.map(([name]) => [name, this.component(Reflect.get(real, name))]);
    const swapped: Installation = { ...real, ...Object.fromEntries(parts) };
    this.installation = {
      ...swapped,
      namespace,
      hamiVersion: placeholders.text(`(default ${goString(hamiVersion)} ${inTag})`),
      platform: { ...swapped.platform, namespaceLevel: undefined, awayFromAgents: this.awayFromAgents() },
      scheduler: { ...swapped.scheduler, replicas, disruptionBudget },
    };
  }

  private replication(): Pick<Installation['scheduler'], 'replicas' | 'disruptionBudget'> {
    const { scheduler, props } = this.real;
    const { leaderElection } = scheduler;
    const key = 'scheduler.replicas';
    const replicas = this.add(key, scheduler.replicas, {
      type: 'integer',
      minimum: 0,
      ...(!leaderElection && { maximum: 1 }),
    });
    return {
      replicas: this.placeholders.field(REPLICAS_STAND_IN, { key, json: `int ${replicas}` }),
      disruptionBudget: leaderElection ? disruptionBudgetOf(props.scheduler) : undefined,
    };
  }

  /** The scheduler and the Jobs avoid the nodes that the plugins select at install time. */
  private awayFromAgents(): NodeAffinity {
    const keys = this.real.agents.map(({ pod }) => keyOf(pod.path, 'nodeSelector'));
    const term = {
      preference: { matchExpressions: [{ key: this.placeholders.token(), operator: 'Exists' as const }] },
      weight: 1,
    };
    const json = call('awayFromNodes', `(${['list', ...keys.map((key) => `.Values.${key}`)].join(' ')})`);
    const slot = { key: keys.join(', '), json, optional: true, replaceable: true };
    return this.placeholders.field({ preferredDuringSchedulingIgnoredDuringExecution: [term] }, slot);
  }

  /** Swaps each container and pod among a component's fields, so a new component needs no code here. */
  private component(part: unknown): unknown {
    if (!isRecord(part)) return part;
    const fields = <T extends Container | Pod>(is: T['is']): [string, T][] =>
      Object.entries(part)
        .filter((entry): entry is [string, T] => isRecord(entry[1]) && entry[1]['is'] === is)
        .sort(([, one], [, other]) => (one.path < other.path ? -1 : 1));
    return {
      ...part,
      ...Object.fromEntries(fields<Container>('container').map(([name, field]) => [name, this.container(field)])),
      ...Object.fromEntries(fields<Pod>('pod').map(([name, field]) => [name, this.pod(field)])),
    };
  }

  /** The flags were written for one minor version. */
  private hamiTagSchema(given: string | undefined): JsonSchema {
    const patchLevel = `^v?${escapeRegExp(this.real.release.minor)}\\.\\d+`;
    return narrowed(SCHEMAS.tagOrEmpty, ['^$', patchLevel, ...(given ? [`^${escapeRegExp(given)}$`] : [])].join('|'));
  }

  private tagRules({ follows, tag, ownTag }: Image): ImageRules {
    if (follows === undefined) return { tag, tagSchema: SCHEMAS.tag };
    if (follows === 'cluster') return { tag: ownTag ?? '', tagSchema: SCHEMAS.tagOrEmpty, fallback: CLUSTER_TAG };
    const { props, release } = this.real;
    const defaultTag = `v${versionIn(props.hamiVersion ?? '', release) ?? release.defaultVersion}`;
    const fallback = `(default ${goString(defaultTag)} .Values.global.imageTag)`;
    return { tag: ownTag ?? '', tagSchema: this.hamiTagSchema(ownTag), fallback };
  }

  private container(container: Container): Container {
    const image = this.image(keyOf(container.path, 'image'), container.image);
    const key = keyOf(container.path, 'resources');
    const value = this.add(key, container.resources, SCHEMAS.resources);
    const standIn = { limits: { [this.placeholders.token()]: '1' } };
    return {
      ...container,
      image,
      resources: this.placeholders.field(standIn, { key, json: call('resources', value) }),
    };
  }

  private image(key: string, image: Image): Image {
    const { tag, tagSchema, fallback } = this.tagRules(image);
    const likeThisImage = (schema: JsonSchema, part: 'tag' | 'repository'): JsonSchema => {
      const pattern = image.decisive?.[part];
      return pattern ? narrowed(schema, pattern, new RegExp(pattern).test(image[part])) : schema;
    };
    const registry = this.add(`${key}.registry`, image.registry, SCHEMAS.registry);
    const repository = this.add(`${key}.repository`, image.repository, likeThisImage(SCHEMAS.repository, 'repository'));
    const ownTag = this.add(`${key}.tag`, tag, likeThisImage(tagSchema, 'tag'));
    this.add(`${key}.pullSecrets`, image.pullSecrets, SCHEMAS.pullSecrets);
    const name = `(list (default ${registry} .Values.global.imageRegistry) ${repository} | compact | join "/")`;
    const json = `printf "%s:%s" ${name} ${fallback ? `(default ${fallback} ${ownTag})` : ownTag} | toJson`;
    return { ...image, reference: this.placeholders.field(this.placeholders.token(), { key, json }) };
  }

  private pod(pod: Pod): Pod {
    const { placeholders } = this;
    const [selectorKey, tolerationsKey] = [keyOf(pod.path, 'nodeSelector'), keyOf(pod.path, 'tolerations')];
    const selector = this.add(selectorKey, pod.nodeSelector, SCHEMAS.nodeSelector);
    const tolerations = this.add(tolerationsKey, pod.tolerations, SCHEMAS.tolerations);
    const secrets = [
      'global.imagePullSecrets',
      ...pod.containerPaths.map((path) => keyOf(path, 'image.pullSecrets')),
    ].map((list) => `(default (list) .Values.${list})`);
    const secret = placeholders.token();
    placeholders.field([{ name: secret }], {
      key: 'global.imagePullSecrets',
      json: call('references', `(concat ${secrets.join(' ')})`),
      optional: true,
    });
    return {
      ...pod,
      pullSecrets: [secret],
      nodeSelector: placeholders.field(
        { [placeholders.token()]: '' },
        { key: selectorKey, json: call('labels', selector), optional: true },
      ),
      tolerations: placeholders.field([{ key: placeholders.token() }], {
        key: tolerationsKey,
        json: `and ${tolerations} (toJson ${tolerations})`,
        optional: true,
      }),
    };
  }

  /** Gives the expression that reads the value. */
  private add(key: string, value: unknown, schema: JsonSchema): string {
    this.list.push({ key, value, schema });
    return `.Values.${key}`;
  }
}
