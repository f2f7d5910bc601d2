import { containersOf, HAMI_PROGRAMS } from '../../hami/components';
import { portFaults } from '../../hami/faults';
import type { Rule } from '../../rule';

export const containerPort: Rule = {
  id: 'container-port',
  topic: 'Ports',
  summary: 'A HAMi container declares a port that no flag opens',
  why: 'A `containerPort` opens nothing. Services, probes and policies that use its name go to a closed port.',
  severities: { warning: 'always; the rules for what uses the port give the errors' },
  fix: 'Give the container port the number in the listen flag.',
  *check(index) {
    for (const container of containersOf(index, ...HAMI_PROGRAMS)) {
      for (const at of container.field.get('ports').items.map((declared) => declared.get('containerPort'))) {
        for (const fault of portFaults(
          { workload: container.workload, port: at.number },
          at,
          `Container ${container.name}`,
          'inside',
        )) {
          yield { ...fault, severity: 'warning' };
        }
      }
    }
  },
};
