import type { Resource } from '../manifest/resource';

/** Such a Job stays as a record, and never acts again. */
export function isFinishedJob(resource: Resource): boolean {
  return resource.kind === 'Job' && ['Complete', 'Failed'].some((type) => hasCondition(resource, type));
}

export function hasCondition(resource: Resource, type: string): boolean {
  return resource
    .get('status', 'conditions')
    .items.some((condition) => condition.get('type').text === type && condition.get('status').text === 'True');
}
