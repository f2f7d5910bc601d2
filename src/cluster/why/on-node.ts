import type { Finding } from '../../checks/finding';
import { containersOf } from '../../checks/hami/components';
import type { Resource } from '../../manifest/resource';
import { oneLine } from '../errors';
import { zeroCapacityFault } from '../nodes/capacity';
import type { Evidence } from './evidence';
import type { Cause } from './report';
import { causeFrom, needsHami, routingCause } from './routing';

/** The kubelet is still at work on a container that waits for one of these. */
const STARTING = ['ContainerCreating', 'PodInitializing'];

/** Why a pod that has a node does not run there. Nothing if it does, or has succeeded. */
export function explainOnNode(evidence: Evidence, findings: readonly Finding[]): Cause[] {
  const { pod } = evidence;
  const [phase, reason = ''] = [pod.get('status', 'phase').text, pod.get('status', 'reason').text];
  if (phase === 'Succeeded') return [];
  if (reason === 'UnexpectedAdmissionError') return allocationCauses(evidence, findings);
  if (reason.startsWith('OutOf')) return [capacityCause(evidence, reason.slice('OutOf'.length))];
  const describe = `Run \`kubectl describe pod ${pod.name} -n ${pod.namespace}\`.`;
  if (phase === 'Failed' && reason) return [{ id: 'kubelet', message: kubeletsWord(pod), remedy: describe }];
  const stuck = containerCauses(pod, describe);
  if (stuck.length > 0 || phase === 'Running') return stuck;
  if (phase === 'Failed') return [{ id: 'kubelet', message: kubeletsWord(pod), remedy: describe }];
  return [
    {
      id: 'starting',
      message: 'The pod has its node, and the kubelet has yet to start its containers.',
      remedy: `If this lasts, look at the warnings. ${describe}`,
    },
  ];
}

function kubeletsWord(pod: Resource): string {
  const said = ['reason', 'message'].flatMap((key) => pod.get('status', key).text ?? []);
  return said.length > 0 ? `The kubelet says: ${oneLine(said.join(': '))}.` : 'The kubelet gives no reason.';
}

/** The device plugin refuses a pod for which the scheduler has booked nothing. */
function allocationCauses(evidence: Evidence, findings: readonly Finding[]): Cause[] {
  const { pod, application } = evidence;
  const misread = findings.filter(({ severity }) => severity === 'error').map(causeFrom);
  const routing = application && routingCause(evidence, application);
  if (routing || misread.length > 0) return [...misread, ...(routing ? [routing] : [])];
  const plugin = application && needsHami(application) ? "HAMi's device plugin" : 'the device plugin';
  const remedy = `Read the log of ${plugin} on ${pod.get('spec', 'nodeName').text}. A pod that arrives while it restarts fails too: create that one again.`;
  return [{ id: 'allocation', message: `The pod got no device on its node. ${kubeletsWord(pod)}`, remedy }];
}

function capacityCause({ pod, index, application, nodes = [] }: Evidence, resource: string): Cause {
  const device = application?.platform.meanings.get(resource)?.device;
  const hasMock = containersOf(index, 'mock-plugin').length > 0;
  const fault = device && zeroCapacityFault(nodes, device, hasMock);
  return {
    id: 'node-capacity',
    ...(fault ?? {
      message: `The node had too little ${resource} when the pod arrived. ${kubeletsWord(pod)}`,
      remedy: `${device ? 'Check what the node offers with `cdk8s-hami verify`. Then create' : 'Create'} the pod again.`,
    }),
  };
}

function containerCauses(pod: Resource, describe: string): Cause[] {
  const statuses = ['initContainerStatuses', 'containerStatuses'].flatMap((key) => pod.get('status', key).items);
  return statuses.flatMap((status) => {
    const [name, waiting, ended] = [
      status.get('name').text,
      status.get('state', 'waiting'),
      status.get('state', 'terminated'),
    ];
    const [reason, exitCode] = [waiting.get('reason').text, ended.get('exitCode').number];
    const logs = `kubectl logs ${pod.name} -n ${pod.namespace} -c ${name}`;
    if (exitCode) {
      const message = `Container ${name} ended with exit code ${exitCode} (${ended.get('reason').text ?? 'Error'}).`;
      return { id: 'container', message, remedy: `Read \`${logs}\`.` };
    }
    if (!reason || STARTING.includes(reason)) return [];
    const message = `Container ${name} waits in ${oneLine([reason, waiting.get('message').text].filter(Boolean).join(': '))}.`;
    return {
      id: 'container',
      message,
      remedy: reason === 'CrashLoopBackOff' ? `Read \`${logs} --previous\`.` : describe,
    };
  });
}
