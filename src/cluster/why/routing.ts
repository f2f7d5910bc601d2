import type { Finding } from '../../checks/finding';
import { DEFAULT_SCHEDULER } from '../../checks/hami/workloads/platform';
import type { ApplicationPod } from '../../checks/hami/workloads/pods';
import { getsDevice } from '../../checks/hami/workloads/requests';
import { routeOf } from '../../checks/hami/workloads/route';
import { isOfferedByOtherPlugins } from '../../checks/hami/workloads/devices';
import { missingWebhook } from '../webhook/faults';
import { isNvidia } from './demand';
import type { Evidence } from './evidence';
import type { Cause } from './report';

const AGAIN = 'Then create the pod again.';

export function causeFrom({ rule, message, remedy }: Finding): Cause {
  return { id: rule, message, remedy: `${remedy} ${AGAIN}` };
}

/** Other vendors' whole devices come from plugins that do without HAMi's scheduler. */
export function needsHami({ requests }: ApplicationPod): boolean {
  return requests.some(
    (request) =>
      getsDevice(request) &&
      (isNvidia(request.device) || request.asks.some(({ name }) => !isOfferedByOtherPlugins(name))),
  );
}

/** Why a GPU pod never reached HAMi's scheduler. Nothing if it did, or may yet. */
export function routingCause(evidence: Evidence, application: ApplicationPod): Cause | undefined {
  const { pod, index, events, hasNoHami, knowsWebhook } = evidence;
  const { platform, workload } = application;
  const { install } = platform;
  const name = pod.get('spec', 'schedulerName').text ?? DEFAULT_SCHEDULER;
  const wasSeen =
    pod.annotation('hami.io/bind-time').exists ||
    events.some((event) => /^Filtering/.test(event.get('reason').text ?? ''));
  if (!needsHami(application)) return undefined;
  if (hasNoHami) {
    const message = "No Deployment in this cluster runs HAMi's scheduler, so nothing shares out GPUs.";
    return { id: 'no-hami', message, remedy: 'Check --context, or install HAMi.' };
  }
  if (wasSeen) return undefined;
  if (name === platform.schedulerName) {
    const nodeName = pod.get('spec', 'nodeName').text;
    if (!nodeName) return undefined;
    return {
      id: 'node-name',
      message: `The pod was put on ${nodeName} without HAMi's scheduler, so no card was booked for it.`,
      remedy: `Replace nodeName with a nodeSelector on kubernetes.io/hostname. ${AGAIN}`,
    };
  }
  if (
    name === DEFAULT_SCHEDULER &&
    knowsWebhook &&
    install?.webhooks.length === 0 &&
    install.extender.flag('cert_file')
  ) {
    const { message, remedy } = missingWebhook(install);
    return { id: 'webhook-missing', message, remedy: `${remedy} ${AGAIN}` };
  }
  const { miss } = knowsWebhook ? application.route : routeOf(index, { ...platform, install: undefined }, workload);
  const effect = `So it has the scheduler ${name} and not ${platform.schedulerName}, and no card is booked for it.`;
  if (!miss) {
    return {
      id: 'missed-webhook',
      message: `HAMi's webhook did not change the pod. It was down, absent or set up otherwise when the pod was created. ${effect}`,
      remedy: `Check the webhook with \`cdk8s-hami verify\`. ${AGAIN}`,
    };
  }
  const alsoNodeName =
    name !== DEFAULT_SCHEDULER && pod.get('spec', 'nodeName').text ? ' Leave nodeName out, too.' : '';
  return {
    id: name === DEFAULT_SCHEDULER ? 'missed-webhook' : 'other-scheduler',
    message: `HAMi's webhook skipped the pod, because ${miss.because}. So ${platform.schedulerName} books no card for it.`,
    remedy: `${miss.remedy}${alsoNodeName} ${AGAIN}`,
  };
}
