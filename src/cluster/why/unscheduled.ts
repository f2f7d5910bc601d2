import type { Finding } from '../../checks/finding';
import { containerIn } from '../../checks/hami/components';
import type { ApplicationPod } from '../../checks/hami/workloads/pods';
import { getsDevice } from '../../checks/hami/workloads/requests';
import { nameSome } from '../../checks/report/text';
import { kubectlOn } from '../../diff/commands';
import { hasCondition } from '../../diff/status';
import { isSameObject, Resource } from '../../manifest/resource';
import { oneLine } from '../errors';
import { cardsOf } from '../nodes/registration';
import { isIgnored, isUnseen, unansweredNameFault } from '../unanswered';
import { candidateNodes } from './candidates';
import { demandsOf, isNvidia } from './demand';
import { reportedCauses, schedulerMessage } from './events';
import type { Evidence } from './evidence';
import { fitPod } from './fit';
import { quotaCauses } from './quota';
import type { Cause } from './report';
import { causeFrom, needsHami, routingCause } from './routing';

export interface Answer {
  readonly causes: readonly Cause[];
  /** What was not worked out. */
  readonly limits?: readonly string[];
}

/** Why a pod has no node. It follows the pod's way: its own spec, the webhook, the scheduler, the quota and the cards. */
export function explainUnscheduled(evidence: Evidence, findings: readonly Finding[]): Answer {
  const { pod, application } = evidence;
  const gates = pod.get('spec', 'schedulingGates').items.flatMap((gate) => gate.get('name').text ?? []);
  if (gates.length > 0) {
    const remedy = 'The controller that set a gate removes it. Look at that one, such as the queue in Kueue.';
    return {
      causes: [{ id: 'scheduling-gate', message: `The pod waits at the scheduling gate ${gates.join(', ')}.`, remedy }],
    };
  }
  // An install that could not be read may have names of its own, so the scheduler must agree.
  const trustsNames = application?.platform.install || schedulerMessage(evidence)?.includes('Insufficient');
  const fatal = findings.filter(
    ({ rule, severity }) => severity === 'error' || (rule === 'gpu-resource-name' && trustsNames),
  );
  const early = [...fatal.map(causeFrom), ...[(application && routingCause(evidence, application)) ?? []].flat()];
  if (early.length > 0) return { causes: early };
  if (!application || !needsHami(application)) {
    // HAMi's scheduler may know a renamed resource that the defaults, which stand in for an unread install, do not.
    const reported = application?.platform.install ? [] : reportedCauses(evidence);
    return {
      causes: reported.length > 0 ? reported : [schedulersWord(evidence, "The pod asks for no device of HAMi's.")],
    };
  }
  const down = schedulerCause(evidence, application);
  return down ? { causes: [down] } : explainByCards(evidence, application);
}

function schedulerCause({ pod, schedulerPods }: Evidence, { platform }: ApplicationPod): Cause | undefined {
  const scheduler = platform.install?.extender.workload;
  if (scheduler && schedulerPods && !schedulerPods.some((each) => hasCondition(each, 'Ready'))) {
    return {
      id: 'scheduler-down',
      message: `${scheduler} has no ready pod, so no GPU pod is scheduled.`,
      remedy: `Run \`${kubectlOn('describe', scheduler.resource)}\`, and read its pods' events and logs.`,
    };
  }
  const name = pod.get('spec', 'schedulerName').text ?? '';
  if (scheduler && isUnseen(pod) && !containerIn(scheduler, 'kube-scheduler')) {
    return { id: 'kube-scheduler', ...unansweredNameFault(name, 'The install runs no kube-scheduler.') };
  }
  if (!isIgnored(pod)) return undefined;
  return {
    id: 'scheduler-down',
    message: `No scheduler has looked at the pod: none answers to ${name}, or it does not hold its Lease.`,
    remedy: "Run `cdk8s-hami verify`, and read the log of the scheduler's kube-scheduler container.",
  };
}

function explainByCards(evidence: Evidence, application: ApplicationPod): Answer {
  const { pod, index, nodes, allPods, neighbours } = evidence;
  const demands = demandsOf(application);
  const countResource = demands[0]?.device.names.count;
  const candidates = nodes && countResource ? candidateNodes(application, countResource, nodes) : [];
  if ('id' in candidates) return { causes: [candidates] };

  const others = (pods: readonly Resource[] = []): Resource[] => pods.filter((each) => !isSameObject(each, pod));
  const cards = candidates.flatMap(cardsOf);
  const { platform, requests } = application;
  const quota = quotaCauses(demands, {
    platform,
    quotas: index.all('ResourceQuota'),
    neighbours: others(neighbours),
    cards,
  });
  const hasMig = cards.some(({ mode }) => mode === 'mig');
  const hasOtherVendor = requests.some((request) => getsDevice(request) && !isNvidia(request.device));
  const limits = [
    ...(hasMig ? ["Room on cards in MIG mode is not worked out, so the scheduler's own report was used."] : []),
    ...(hasOtherVendor ? ["Room is worked out for NVIDIA's cards only, so the scheduler's own report was used."] : []),
  ];
  // Without the other pods the cards count as empty, which still shows what can never fit.
  const fit = candidates.length > 0 && !hasMig ? fitPod(application, demands, candidates, others(allPods)) : undefined;
  const causes = [...quota, ...(fit && 'cause' in fit ? [fit.cause] : [])];
  if (causes.length > 0) return { causes };

  const isComplete = allPods && !hasOtherVendor;
  const reported = reportedCauses(evidence).filter(
    ({ id }) => !(fit && isComplete) || (id === 'quota' && evidence.unread.length > 0),
  );
  if (reported.length > 0) return { causes: reported, limits };
  const room = fit && 'nodes' in fit && isComplete ? `Cards have room for the pod on ${nameSome(fit.nodes, 3)}.` : '';
  return { causes: [schedulersWord(evidence, room)], limits };
}

/** For a pod whose way HAMi's cards do not block. */
function schedulersWord(evidence: Evidence, preface: string): Cause {
  const said = schedulerMessage(evidence);
  const cause = (id: string, message: string, remedy: string): Cause => ({
    id,
    message: `${preface} ${message}`.trim(),
    remedy,
  });
  if (!said) return cause('waiting', 'The scheduler has not reported on it yet.', 'Ask again in a moment.');
  const quoted = `The scheduler last said: ${oneLine(said)}.`;
  if (/has been locked|is locked/.test(said)) {
    const remedy =
      "HAMi binds one pod at a time to a node. If this lasts, look at the pod that the Node's annotation hami.io/mutex.lock names.";
    return cause('node-lock', quoted, remedy);
  }
  if (said.includes('node unregistered') && !/Insufficient|didn't|had /.test(said)) {
    return cause('scheduler', quoted, "HAMi's scheduler does not know that node's cards. Run `cdk8s-hami verify`.");
  }
  if (reportedCauses(evidence).length > 0) {
    return cause(
      'scheduler',
      quoted,
      'Room may have come free since. The scheduler tries again within five minutes. If it names other obstacles, remove those.',
    );
  }
  return cause('scheduler', quoted, 'Remove the obstacle that it names.');
}
