import type { Field } from '../../manifest/field';
import type { Container, Workload } from '../../manifest/workload';

const PROBES = ['startupProbe', 'livenessProbe', 'readinessProbe'];

/** A probe that dials a port. */
export interface Probe {
  readonly container: Container;
  /** How a message starts. */
  readonly subject: string;
  /** The `httpGet` or the `tcpSocket`. */
  readonly action: Field;
  /** Absent when the container has no port of the wanted name. */
  readonly port?: number;
}

export function probesOf({ containers }: Workload): Probe[] {
  return containers.flatMap((container) =>
    PROBES.flatMap((name) => {
      const probe = container.field.get(name);
      const action = probe.get(probe.get('httpGet').exists ? 'httpGet' : 'tcpSocket');
      const wanted = action.get('port');
      if (!wanted.exists) return [];
      const named = container.field.get('ports').items.find((each) => each.get('name').text === wanted.text);
      const port = wanted.number ?? named?.get('containerPort').number;
      return { container, subject: `The ${name} of container ${container.name}`, action, port };
    }),
  );
}
