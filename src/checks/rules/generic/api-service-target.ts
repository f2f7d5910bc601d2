import { throughReference } from '../../links/calls';
import { OR_DECLARE, serviceFaults } from '../../links/faults';
import type { Rule } from '../../rule';

export const apiServiceTarget: Rule = {
  id: 'api-service-target',
  topic: 'Ports',
  summary: 'An APIService names a Service or a port that is not there',
  why: 'Discovery of that API group fails, which breaks clients that list all groups and keeps namespaces from being deleted.',
  severities: { warning: 'always' },
  fix: `Name a Service that exists, and one of its ports. ${OR_DECLARE}`,
  *check(index) {
    for (const apiService of index.all('APIService')) {
      // Without a Service, the API server serves the group itself.
      const at = apiService.get('spec', 'service');
      if (at.exists) yield* serviceFaults(index, { at, ...throughReference(index, at) }, String(apiService), false);
    }
  },
};
