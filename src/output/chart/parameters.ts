import { Image, OLD_CERTGEN } from '../../model/images';
import type { Installation } from '../../model/installation';
import type { ImageProps } from '../../model/props/workload';
import { READS_OLD_CONFIG } from '../../model/resolve/mock-device-plugin';
import { disruptionBudgetOf } from '../../model/resolve/scheduler-replicas';
import { versionIn } from '../../model/resolve/versions';
import type { Container, Pod } from '../../model/resolve/workload';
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
  readonly repositorySchema?: JsonSchema;
}

export const CLUSTER_VERSION = '(semver .Capabilities.KubeVersion.Version)';
const CLUSTER_TAG = `(printf "v%d.%d.%d" ${['Major', 'Minor', 'Patch'].map((part) => `${CLUSTER_VERSION}.${part}`).join(' ')})`;
/** No user asks for this many. */
const REPLICAS_STAND_IN = 1_999_999_973;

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
    this.installation = {
      ...real,
      namespace,
      createNamespace: false,
      hamiVersion: placeholders.text(`(default ${goString(hamiVersion)} ${inTag})`),
      scheduler: this.scheduler(),
      devicePlugin: this.devicePlugin(),
      mockDevicePlugin: this.mockDevicePlugin(),
      tls: this.tls(),
    };
  }

  private scheduler(): Installation['scheduler'] {
    const { scheduler, props } = this.real;
    const { kubeScheduler, leaderElection } = scheduler;
    const key = 'scheduler.replicas';
    const replicas = this.add(key, scheduler.replicas, {
      type: 'integer',
      minimum: 0,
      ...(!leaderElection && { maximum: 1 }),
    });
    const images = [...(kubeScheduler ? ['scheduler.kubeScheduler.image'] : []), 'scheduler.extender.image'];
    const followsCluster = {
      tag: props.scheduler?.kubeScheduler?.image?.tag ?? '',
      tagSchema: SCHEMAS.tagOrEmpty,
      fallback: CLUSTER_TAG,
    };
    return {
      ...scheduler,
      replicas: this.placeholders.field(REPLICAS_STAND_IN, { key, json: `int ${replicas}` }),
      disruptionBudget: leaderElection ? disruptionBudgetOf(props.scheduler) : undefined,
      extender: this.hamiContainer('scheduler.extender', scheduler.extender, props.scheduler?.extender?.image),
      kubeScheduler: kubeScheduler && this.container('scheduler.kubeScheduler', kubeScheduler, followsCluster),
      pod: this.pod('scheduler', scheduler.pod, images),
    };
  }

  private devicePlugin(): Installation['devicePlugin'] {
    const { devicePlugin: plugin, props } = this.real;
    return (
      plugin && {
        ...plugin,
        plugin: this.hamiContainer('devicePlugin', plugin.plugin, props.devicePlugin?.image),
        monitor: this.hamiContainer('devicePlugin.monitor', plugin.monitor, props.devicePlugin?.monitor?.image),
        pod: this.pod(
          'devicePlugin',
          plugin.pod,
          ['devicePlugin.image', 'devicePlugin.monitor.image'],
          'nvidiaNodeSelector',
        ),
      }
    );
  }

  private mockDevicePlugin(): Installation['mockDevicePlugin'] {
    const { mockDevicePlugin: mock } = this.real;
    if (mock === undefined) return undefined;
    const { tag } = mock.container.image;
    // Its config was written for one side of this line.
    const tagSchema = narrowed(SCHEMAS.tag, READS_OLD_CONFIG.source, READS_OLD_CONFIG.test(tag));
    return {
      ...mock,
      container: this.container('mockDevicePlugin', mock.container, { tag, tagSchema }),
      pod: this.pod('mockDevicePlugin', mock.pod, ['mockDevicePlugin.image']),
    };
  }

  private tls(): Installation['tls'] {
    const { tls, webhook } = this.real;
    if (tls?.source !== 'certgen') return tls;
    const keepsConditions = (schema: JsonSchema, old: string): JsonSchema =>
      webhook?.usesMatchConditions ? narrowed(schema, old, false) : schema;
    const rules = {
      tag: tls.image.tag,
      tagSchema: keepsConditions(SCHEMAS.tag, OLD_CERTGEN.tag),
      repositorySchema: keepsConditions(SCHEMAS.repository, OLD_CERTGEN.repository),
    };
    return {
      ...this.container('scheduler.patch', tls, rules, 'imageNew'),
      pod: this.pod('scheduler.patch', tls.pod, ['scheduler.patch.imageNew']),
    };
  }

  /** The flags were written for one minor version. */
  private hamiTagSchema(given: string | undefined): JsonSchema {
    const patchLevel = `^v?${escapeRegExp(this.real.release.minor)}\\.\\d+`;
    return narrowed(SCHEMAS.tagOrEmpty, ['^$', patchLevel, ...(given ? [`^${escapeRegExp(given)}$`] : [])].join('|'));
  }

  private hamiContainer<T extends Container>(key: string, container: T, given: ImageProps | undefined): T {
    const { props, release } = this.real;
    const defaultTag = `v${versionIn(props.hamiVersion ?? '', release) ?? release.defaultVersion}`;
    const fallback = `(default ${goString(defaultTag)} .Values.global.imageTag)`;
    return this.container(key, container, {
      tag: given?.tag ?? '',
      tagSchema: this.hamiTagSchema(given?.tag),
      fallback,
    });
  }

  private container<T extends Pick<Container, 'image' | 'resources'>>(
    key: string,
    container: T,
    rules: ImageRules,
    imageKey = 'image',
  ): T {
    const image = this.image(`${key}.${imageKey}`, container.image, rules);
    const value = this.add(`${key}.resources`, container.resources, SCHEMAS.resources);
    const standIn = { limits: { [this.placeholders.token()]: '1' } };
    return {
      ...container,
      image,
      resources: this.placeholders.field(standIn, { key: `${key}.resources`, json: call('resources', value) }),
    };
  }

  private image(
    key: string,
    image: Image,
    { tag, tagSchema, fallback, repositorySchema = SCHEMAS.repository }: ImageRules,
  ): Image {
    const registry = this.add(`${key}.registry`, image.registry, SCHEMAS.registry);
    const repository = this.add(`${key}.repository`, image.repository, repositorySchema);
    const ownTag = this.add(`${key}.tag`, tag, tagSchema);
    this.add(`${key}.pullSecrets`, image.pullSecrets, SCHEMAS.pullSecrets);
    const name = `(list (default ${registry} .Values.global.imageRegistry) ${repository} | compact | join "/")`;
    const json = `printf "%s:%s" ${name} ${fallback ? `(default ${fallback} ${ownTag})` : ownTag} | toJson`;
    return { ...image, reference: this.placeholders.field(this.placeholders.token(), { key, json }) };
  }

  private pod(key: string, pod: Pod, imageKeys: readonly string[], selectorName = 'nodeSelector'): Pod {
    const { placeholders } = this;
    const [selectorKey, tolerationsKey] = [`${key}.${selectorName}`, `${key}.tolerations`];
    const selector = this.add(selectorKey, pod.nodeSelector, SCHEMAS.nodeSelector);
    const tolerations = this.add(tolerationsKey, pod.tolerations, SCHEMAS.tolerations);
    const secrets = ['global.imagePullSecrets', ...imageKeys.map((image) => `${image}.pullSecrets`)].map(
      (list) => `(default (list) .Values.${list})`,
    );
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
