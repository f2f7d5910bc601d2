import { ALIYUN, Image, ImageSources } from '../common/images';

export const CERTGEN_SOURCES: ImageSources = [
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
];

/**
 * certgen reads the webhook configuration and writes it back through its own types. Builds from before Kubernetes
 * 1.27 do not know `matchConditions`, and so erase them.
 */
export const OLD_CERTGEN = { repository: '(^|/)(liangjw|jettech)/', tag: '^v?(1\\.[0-3]\\.|202[0-3])' };

export function erasesMatchConditions({ repository, tag }: Image): boolean {
  return new RegExp(OLD_CERTGEN.repository).test(repository) || new RegExp(OLD_CERTGEN.tag).test(tag);
}
