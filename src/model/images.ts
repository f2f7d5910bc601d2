import type { ImagesProps } from './props/hami';
import type { ImageProps } from './props/workload';

export interface Image {
  /** Its own, which a registry for all images replaces in `reference`. */
  readonly registry: string;
  readonly repository: string;
  readonly tag: string;
  readonly reference: string;
  /** Whether it is known to be published under this name. */
  readonly published: boolean;
  readonly pullPolicy: NonNullable<ImageProps['pullPolicy']>;
  readonly pullSecrets: readonly string[];
}

interface Source {
  readonly registry: string;
  readonly repository: string;
  readonly tag?: string;
  readonly inChina?: boolean;
}

const ALIYUN = { registry: 'registry.cn-hangzhou.aliyuncs.com', inChina: true };

function onDockerHub(repository: string): [Source, Source] {
  return [
    { registry: 'docker.io', repository },
    { registry: 'm.daocloud.io/docker.io', repository, inChina: true },
  ];
}

/** Where each image is published, the default first. The others complete settings that were written for them. */
const SOURCES = {
  hami: onDockerHub('projecthami/hami'),
  mock: onDockerHub('projecthami/mock-device-plugin'),
  kubeScheduler: [
    { registry: 'registry.k8s.io', repository: 'kube-scheduler' },
    { ...ALIYUN, repository: 'google_containers/kube-scheduler' },
  ],
  certgen: [
    {
      registry: 'registry.k8s.io',
      repository: 'ingress-nginx/kube-webhook-certgen',
      tag: 'v1.6.9@sha256:01038e7de14b78d702d2849c3aad72fd25903c4765af63cf16aa3398f5d5f2dd',
    },
    {
      ...ALIYUN,
      repository: 'google_containers/kube-webhook-certgen',
      tag: 'v1.6.9@sha256:78bf4f774a27f29a5e6333c11708ac4645139e7bb2b74aa9e9c4574935f7a989',
    },
    { registry: 'docker.io', repository: 'liangjw/kube-webhook-certgen', tag: 'v1.1.1' },
    { registry: 'docker.io', repository: 'jettech/kube-webhook-certgen', tag: 'v1.5.2' },
  ],
} satisfies Record<string, readonly [Source, ...Source[]]>;

export type ImageKind = keyof typeof SOURCES;

export const MOCK_TAG = '1.0.1';

/** Fills in the parts that are not given. */
export function completeImage(kind: ImageKind, own: ImageProps = {}, all: ImagesProps = {}, defaultTag = ''): Image {
  const givenRegistry = all.registry || own.registry;
  const sources: readonly Source[] = SOURCES[kind];
  const inRepository = ({ repository }: Source): boolean => `/${own.repository}`.endsWith(`/${repository}`);
  const wantsChina = all.source === 'cn' && givenRegistry === undefined;
  const candidates = (own.repository === undefined ? sources : sources.filter(inRepository))
    // The longest repository that fits is the most telling.
    .toSorted((a, b) => (own.repository === undefined ? 0 : b.repository.length - a.repository.length));
  const source: Source =
    candidates.find(({ registry, inChina }) => (wantsChina ? inChina : registry === own.registry)) ??
    candidates[0] ??
    SOURCES[kind][0];

  const registry = givenRegistry ?? source.registry;
  const repository = own.repository ?? source.repository;
  const tag = own.tag ?? source.tag ?? defaultTag;
  return {
    registry: own.registry ?? source.registry,
    repository,
    tag,
    published: registry === source.registry && repository === source.repository,
    reference: `${registry && `${registry}/`}${repository}:${tag}`,
    pullPolicy: own.pullPolicy ?? 'IfNotPresent',
    pullSecrets: own.pullSecrets ?? [],
  };
}

/**
 * certgen reads the webhook configuration and writes it back through its own types. Builds from before Kubernetes
 * 1.27 do not know `matchConditions`, and so erase them.
 */
export const OLD_CERTGEN = { repository: '(^|/)(liangjw|jettech)/', tag: '^v?(1\\.[0-3]\\.|202[0-3])' };

export function erasesMatchConditions({ repository, tag }: Image): boolean {
  return new RegExp(OLD_CERTGEN.repository).test(repository) || new RegExp(OLD_CERTGEN.tag).test(tag);
}
