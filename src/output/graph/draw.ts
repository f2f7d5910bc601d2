import { declaredExternal } from '../../checks/external';
import { indexObjects } from '../../checks/rules';
import { checkManifests } from '../../checks/run';
import { toMermaid } from './mermaid';
import { trace } from './trace';

/** Any manifests as a Mermaid flowchart, with their errors and warnings. */
export function drawManifests(objects: readonly unknown[]): string {
  const graph = trace(indexObjects(objects, declaredExternal));
  for (const finding of checkManifests(objects)) if (finding.severity !== 'info') graph.mark(finding);
  return toMermaid(graph);
}
