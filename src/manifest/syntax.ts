// What Kubernetes allows in names, as patterns without anchors or bounds on the whole length.
export const DNS_LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
export const DNS_NAME = `${DNS_LABEL}(\\.${DNS_LABEL})*`;
/** A label's value, or its key without the prefix. */
export const KEY_NAME = '[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?';
export const KEY = `(${DNS_NAME}/)?${KEY_NAME}`;
export const QUANTITY = '\\+?(\\d+\\.?\\d*|\\.\\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d+)?';
/** What a container may ask for. */
export const RESOURCE = 'cpu|memory|ephemeral-storage|hugepages-.+|.+/.+';

export function whole(pattern: string): string {
  return `^(${pattern})$`;
}
