import type { Construct } from 'constructs';
import type { AnyRows } from '../settings/setting';
import type { NodeAgent } from './common/resolve';
import type { Context, HamiReport, SharedFacts } from './context';
import type { Devices } from './devices/resolve';
import type { Monitoring } from './monitoring/resolve';
import type { Platform } from './platform/resolve';

/** What every construct may read. A component's needs.ts adds the other components that it reads. */
export interface Install extends SharedFacts {
  readonly platform: Platform;
  readonly devices: Devices;
  readonly monitoring: Monitoring;
  /** The node agents that are switched on. */
  readonly agents: readonly NodeAgent[];
}

/** What a component's index.ts exports. `Parts` is every resolved component, and `Built` every construct so far. */
export interface Component<Parts, Built> {
  /** Its rows among the top-level props. */
  readonly settings: AnyRows;
  /** True if it resolves to a `NodeAgent`, which the Namespace and OpenShift must admit. */
  readonly nodeAgent?: boolean;
  /** Applies the rules between settings, and gives nothing if it is switched off. Reading one of `parts` resolves it. */
  readonly resolve: (context: Context, parts: Parts) => unknown;
  /** For rules that need the finished installation. */
  readonly check?: (installation: Parts, report: HamiReport) => void;
  /** Adds its objects, and gives what later components and users may refer to. */
  readonly add?: (scope: Construct, installation: Parts, built: Built) => unknown;
}
