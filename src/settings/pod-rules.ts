// What the API server or the kubelet asks of a pod's fields beyond their types. kubernetes-schemas.ts words the errors.
import { amountOf } from '../manifest/quantity';
import type { LabelSelector, Resources } from './kubernetes-types';
import { labelKey, resourceName } from './schemas';

const isExtended = (name: string): boolean => name.includes('/') && !name.includes('kubernetes.io/');

function pageSizeOf(name: string): number | undefined {
  return name.startsWith('hugepages-') ? amountOf(name.slice('hugepages-'.length)) : undefined;
}

export function isContainerResource(name: string): boolean {
  if (!labelKey.safeParse(name).success) return false;
  if (name.includes('/')) return !isExtended(name) || resourceName.safeParse(name).success;
  return ['cpu', 'memory', 'ephemeral-storage'].includes(name) || Boolean(pageSizeOf(name));
}

function amountsOf({ requests = {}, limits = {} }: Resources): [name: string, amount: number][] {
  return [...Object.entries(requests), ...Object.entries(limits)].map(([name, quantity]) => [
    name,
    amountOf(quantity) ?? 0,
  ]);
}

export function hasWholeUnits(resources: Resources): boolean {
  return amountsOf(resources).every(([name, amount]) => {
    const unit = isExtended(name) ? 1 : pageSizeOf(name);
    return unit === undefined || amount % unit === 0;
  });
}

export function hugePagesAreNotAlone(resources: Resources): boolean {
  const names = amountsOf(resources).map(([name]) => name);
  return !names.some(pageSizeOf) || names.includes('cpu') || names.includes('memory');
}

/** 0 stands for the default, 1. */
export function divisorFits({ resource, divisor = 1 }: { resource: string; divisor?: string | number }): boolean {
  // The server compares the canonical form, in which 1000 is 1k but 1024 is not 1Ki.
  const allowed = resource.endsWith('.cpu') ? /^(0|1|1m|1000m|0\.001)$/ : /^(0|1(000)*[kMGTPE]?|1(024)?[KMGTPE]i)$/;
  return allowed.test(String(divisor));
}

interface WithLabelKeys {
  readonly labelSelector?: Omit<LabelSelector, 'matchExpressions'> & {
    readonly matchExpressions?: readonly { key: string }[];
  };
  readonly matchLabelKeys?: readonly string[];
  readonly mismatchLabelKeys?: readonly string[];
}

/** The API server adds these keys to the selector, and refuses one that it would then hold twice. */
export function labelKeysAreNew({
  labelSelector = {},
  matchLabelKeys = [],
  mismatchLabelKeys = [],
}: WithLabelKeys): boolean {
  const { matchLabels = {}, matchExpressions = [] } = labelSelector;
  const taken = [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key), ...mismatchLabelKeys];
  return !matchLabelKeys.some((key) => taken.includes(key));
}

export function isRelativePath(path: string): boolean {
  return !path.startsWith('/') && !path.split('/').includes('..');
}

/** The name of a variable, and the key of a ConfigMap or a Secret, must not look like a parent folder. */
export function isNotDots(name: string): boolean {
  return name !== '.' && !name.startsWith('..');
}

export function isDownwardField(path: string): boolean {
  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.+)'\]$/.exec(path) ?? [];
  if (map) return labelKey.safeParse(map === 'labels' ? key : key.toLowerCase()).success;
  return /^(metadata\.(name|namespace|uid)|spec\.(nodeName|serviceAccountName)|status\.(host|pod)IPs?)$/.test(path);
}
