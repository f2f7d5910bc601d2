export const DRIVER = 'gpu.example.com';
export const OTHER_DRIVER = 'nic.example.com';

export const draPath = (api: string, resource: string, namespace?: string) =>
  `/apis/resource.k8s.io/${api}${namespace ? `/namespaces/${namespace}` : ''}/${resource}`;

export const selectNodes = (...values: string[]) => ({
  nodeSelectorTerms: [{ matchFields: [{ key: 'metadata.name', operator: 'In', values }] }],
});

export function slice(name: string, place: object, pool: string, driver = DRIVER) {
  return { metadata: { name }, spec: { driver, ...place, pool: { name: pool, generation: 1, resourceSliceCount: 1 } } };
}

/** v1beta2 moved a request's fields into `exactly`. */
export function deviceRequest(api: string, name: string, more = {}) {
  const fields = { deviceClassName: DRIVER, ...more };
  return ['v1alpha3', 'v1beta1'].includes(api) ? { name, ...fields } : { name, exactly: fields };
}
