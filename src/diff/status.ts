import type { Resource } from '../manifest/resource';

/** No one needs to delete an object that goes with its owner, or a Job that has run. */
export function needsNoClearing(resource: Resource): boolean {
  return resource.get('metadata', 'ownerReferences').items.length > 0 || isFinishedJob(resource);
}

/** Such a Job stays as a record, and never acts again. */
export function isFinishedJob(resource: Resource): boolean {
  return resource.kind === 'Job' && ['Complete', 'Failed'].some((type) => hasCondition(resource, type));
}

export function hasCondition(resource: Resource, type: string): boolean {
  return resource
    .get('status', 'conditions')
    .items.some((condition) => condition.get('type').text === type && condition.get('status').text === 'True');
}
