import { containerIn } from '../../checks/hami/components';
import { configOf } from '../../checks/hami/configs';
import { nameSome } from '../../checks/report/text';
import { kubectlOn } from '../../diff/commands';
import { hasCondition } from '../../diff/status';
import type { Field } from '../../manifest/field';
import type { Resource } from '../../manifest/resource';
import type { Workload } from '../../manifest/workload';
import { zeroCapacityFault } from '../nodes/capacity';
import { selectsNode, untoleratedTaint } from '../nodes/placement';
import { cardsOf, hasRegistration } from '../nodes/registration';
import { nodesOf } from './nodes';
import { podsOf, probe, probePlugins } from './probe';
import { Check, count, failed, failedWith, notTried, passed, Verdict } from './report';
import { needConfig, Snapshot } from './snapshot';

/** Without a readiness probe, a container that keeps crashing counts as ready for the moment that it runs. */
const STEADY_AFTER_MS = 30_000;

/** What the kubelets offer of HAMi's resources, and the mock plugin that offers some of them. */
export function checkCapacity(snapshot: Snapshot): Promise<Check>[] {
  const mocks = [...snapshot.install.workloads].filter((workload) => containerIn(workload, 'mock-plugin'));
  return [
    ...probePlugins(snapshot, 'node-capacity', ({ workload }) => offersResources(snapshot, workload, mocks.length > 0)),
    ...mocks.map((mock) => probe('mock-plugin', () => staysUp(snapshot, mock))),
  ];
}

async function offersResources(snapshot: Snapshot, plugin: Workload, hasMock: boolean): Promise<Verdict> {
  const { index, install } = snapshot;
  const nodes = (await nodesOf(snapshot)).filter((node) => selectsNode(plugin, node) && cardsOf(node).length > 0);
  if (nodes.length === 0) return notTried('No node has registered a GPU.');
  needConfig(snapshot, install.extender.workload);
  const nvidia = configOf(index, install.extender)?.get('nvidia');
  if (!nvidia?.exists) return notTried('The device config names no resource of NVIDIA.');
  const fault = zeroCapacityFault(nodes, nvidia, hasMock);
  return fault ? failedWith(fault) : passed(`No resource of HAMi's is at 0 on ${count(nodes.length, 'GPU node')}.`);
}

async function staysUp(snapshot: Snapshot, mock: Workload): Promise<Verdict> {
  const pods = await podsOf(snapshot, mock);
  const crashing = pods.find((pod) => pod.get('status', 'containerStatuses').items.some(isCrashing));
  if (crashing) {
    const log = `kubectl logs --previous ${crashing.name} -n ${crashing.namespace}`;
    return failed(
      `The mock plugin is crashing on ${nodeNameOf(crashing)}, so it offers no memory or cores, and what it offered before falls to 0. ` +
        `Read \`${log}\`: up to 1.0.1 it cannot read the vnpus section of HAMi 2.9 and later. Or switch it off.`,
    );
  }
  const ready = new Set(pods.filter((pod) => hasCondition(pod, 'Ready')).map(nodeNameOf));
  const nodes = (await nodesOf(snapshot)).filter(
    (node) => hasRegistration(node) && selectsNode(mock, node) && !untoleratedTaint(mock, node),
  );
  const unserved = nodes.map(({ name }) => name).filter((name) => !ready.has(name));
  if (unserved.length > 0) {
    return failed(
      `No mock plugin is ready on ${nameSome(unserved)}. Run \`${kubectlOn('describe', mock.resource)}\`, and read its pod's events.`,
    );
  }
  return nodes.length > 0
    ? passed(`The mock plugin is ready on ${count(nodes.length, 'GPU node')}.`)
    : notTried('The mock plugin runs on no node that has registered a device.');
}

function nodeNameOf(pod: Resource): string | undefined {
  return pod.get('spec', 'nodeName').text;
}

function isCrashing(status: Field): boolean {
  const [state, last] = [status.get('state'), status.get('lastState', 'terminated')];
  if (state.get('waiting', 'reason').text === 'CrashLoopBackOff' || state.get('terminated', 'exitCode').number)
    return true;
  const upFor = Date.now() - Date.parse(state.get('running', 'startedAt').text ?? '');
  return Boolean(last.get('exitCode').number) && upFor < STEADY_AFTER_MS;
}
