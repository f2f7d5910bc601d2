// Which labels the NodeRestriction admission plugin keeps from a kubelet, once for synth and once in CEL.
import { Cel, listOf, quote } from '../cel';

const KUBERNETES_DOMAINS = '^([^/]*[.])?(kubernetes|k8s)[.]io/';
const KUBELET_DOMAINS = '^([^/]*[.])?(kubelet|node)[.]kubernetes[.]io/';
const KUBELET_LABELS = [
  'kubernetes.io/hostname',
  'kubernetes.io/os',
  'kubernetes.io/arch',
  'beta.kubernetes.io/os',
  'beta.kubernetes.io/arch',
  'beta.kubernetes.io/instance-type',
  'topology.kubernetes.io/zone',
  'topology.kubernetes.io/region',
  'failure-domain.beta.kubernetes.io/zone',
  'failure-domain.beta.kubernetes.io/region',
];

/** Also right for a prefix such as `kubernetes.io/*`, since a prefix always holds its whole domain. */
export function isReservedLabel(key: string): boolean {
  return RegExp(KUBERNETES_DOMAINS).test(key) && !RegExp(KUBELET_DOMAINS).test(key) && !KUBELET_LABELS.includes(key);
}

export function isReservedLabelInCel(key: Cel): Cel {
  return [
    `${key}.matches(${quote(KUBERNETES_DOMAINS)})`,
    `!${key}.matches(${quote(KUBELET_DOMAINS)})`,
    `!(${key} in ${listOf(KUBELET_LABELS)})`,
  ].join(' && ');
}
