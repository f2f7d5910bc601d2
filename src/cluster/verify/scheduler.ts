import { containerIn, containersOf } from '../../checks/hami/components';
import { configOf } from '../../checks/hami/configs';
import { nameSome } from '../../checks/report/text';
import { hasCondition } from '../../diff/status';
import { Resource } from '../../manifest/resource';
import { formatSelector, matches } from '../../manifest/selector';
import { Container, Workload, workloadsOf } from '../../manifest/workload';
import { KIND } from '../kinds';
import { hasRegistration } from '../nodes/registration';
import { schedulerSelectorOf, unselectedNodesFault } from '../nodes/scheduler-selector';
import { isIgnored, unansweredNameFault } from '../unanswered';
import { nodesOf } from './nodes';
import { podsOf, probe } from './probe';
import { Check, count, failed, failedWith, notTried, passed, Verdict } from './report';
import { listLive, needConfig, needListed, Snapshot } from './snapshot';

/** Whether a pod that the webhook has routed meets a scheduler, and whether that one has a node to give it. */
export function checkScheduler(snapshot: Snapshot): Promise<Check>[] {
  return [probe('kube-scheduler', () => isAnswered(snapshot)), probe('scheduler-nodes', () => hasNodes(snapshot))];
}

async function hasNodes(snapshot: Snapshot): Promise<Verdict> {
  const selector = schedulerSelectorOf(snapshot.install.extender);
  if (selector.length === 0) return passed('The scheduler uses every node that registers a device.');
  const all = await nodesOf(snapshot);
  const isSelected = (node: Resource): boolean => matches(selector, node.labels);
  const registered = all.filter(hasRegistration);
  const others = registered.filter((node) => !isSelected(node)).map(({ name }) => name);
  if (others.length < registered.length) {
    const rest = others.length > 0 ? ` It leaves out ${nameSome(others)}.` : '';
    return passed(
      `${formatSelector(selector)} selects ${count(registered.length - others.length, 'GPU node')}.${rest}`,
    );
  }
  return registered.length === 0 && all.some(isSelected)
    ? notTried('No node has registered a device.')
    : failedWith(unselectedNodesFault(selector, registered));
}

async function isAnswered(snapshot: Snapshot): Promise<Verdict> {
  const { extender } = snapshot.install;
  const name = extender.flag('scheduler-name')?.value || 'default-scheduler';
  // The rule scheduler-name compares the sidecar's profiles with the name.
  if (containerIn(extender.workload, 'kube-scheduler')) return passed(`kube-scheduler runs in ${extender.workload}.`);

  const other = workloadAnswering(snapshot, name);
  if (other) {
    return (await podsOf(snapshot, other)).some((pod) => hasCondition(pod, 'Ready'))
      ? passed(`${other} answers to ${name}.`)
      : failed(`${other} is to answer to ${name}, but it has no ready pod. Read its events and its log.`);
  }
  // The control plane's own scheduler may have the profile, which only its work can show.
  const listed = await snapshot.cluster.list(KIND.Pod, '', `spec.schedulerName=${name}`);
  const pods = listed.map((pod) => new Resource(pod));
  const ignored = pods.find(isIgnored);
  if (ignored) return failedWith(unansweredNameFault(name, `No scheduler has looked at ${ignored}.`));
  if (name === 'default-scheduler')
    return notTried("The control plane's scheduler answers, and its config cannot be read.");
  const scheduled = await scheduledLately(snapshot, pods);
  if (scheduled) return passed(`A scheduler outside the install answers to ${name}: it has scheduled ${scheduled}.`);

  const staticPods = await listLive(snapshot, 'Pod', 'kube-system', 'component=kube-scheduler');
  const configured = staticPods.find((pod) =>
    new Workload(pod, pod.root).containers.some((each) => each.flag('config')),
  );
  if (configured) return notTried(`${configured} may answer to ${name}, but its config file cannot be read from here.`);
  needListed(snapshot, 'Deployment');
  for (const { workload } of containersOf(snapshot.index, 'kube-scheduler')) needConfig(snapshot, workload);
  const proof = "If the control plane's scheduler has that profile, run one GPU pod and verify again.";
  const { message, remedy } = unansweredNameFault(name, 'The install runs no kube-scheduler, and no other was found.');
  return failed(`${message} ${remedy} ${proof}`);
}

/** A kube-scheduler with a profile of this name, or a scheduler such as Volcano that takes the name as a flag. */
function workloadAnswering({ index }: Snapshot, name: string): Workload | undefined {
  const hasProfile = (container: Container): boolean =>
    (configOf(index, container)?.get('profiles').items ?? []).some((each) => each.get('schedulerName').text === name);
  const hasFlag = (workload: Workload): boolean =>
    !containerIn(workload, 'extender') &&
    workload.containers.some((each) => each.flag('scheduler-name')?.value === name);
  return containersOf(index, 'kube-scheduler').find(hasProfile)?.workload ?? workloadsOf(index).find(hasFlag);
}

/** A pod from before the extender's pods started proves nothing: a sidecar that is gone may have scheduled it. */
async function scheduledLately(snapshot: Snapshot, pods: readonly Resource[]): Promise<Resource | undefined> {
  const created = (pod: Resource): number => Date.parse(pod.get('metadata', 'creationTimestamp').text ?? '');
  const since = Math.min(...(await podsOf(snapshot, snapshot.install.extender.workload)).map(created));
  return pods.find((pod) => created(pod) > since && pod.annotation('hami.io/bind-time').exists);
}
