import { isOfferedByOtherPlugins } from '../../../hami/workloads/devices';
import { DEFAULT_SCHEDULER } from '../../../hami/workloads/platform';
import { ApplicationPod, applicationPodsOf, isPrivileged, webhookRequestsOf } from '../../../hami/workloads/pods';
import { DeviceRequest, getsDevice } from '../../../hami/workloads/requests';
import type { Miss } from '../../../hami/workloads/route';
import type { Problem, Rule } from '../../../rule';

export const gpuPodBypass: Rule = {
  id: 'gpu-pod-bypass',
  topic: 'Workloads',
  summary: "A pod asks for HAMi's devices, but misses its webhook or its scheduler",
  why: "Only HAMi's scheduler books a device. Without a booking the pod stays Pending, or fails on the node with `UnexpectedAdmissionError`.",
  severities: {
    warning: 'when the pod gets no device from HAMi. Another device plugin may still serve it',
    info: "when it opts out and names HAMi's scheduler, so that it runs with its limit but skips the webhook's checks",
  },
  fix: 'Remove `schedulerName`, `nodeName` and the opt-out label, and match the selectors of the webhook.',
  *check(index, target) {
    for (const pod of applicationPodsOf(index, target)) {
      const requests = pod.requests.filter(needsHami);
      const [first] = requests;
      if (!first || webhookRequestsOf(pod).length > 0) continue;
      // Whatever its labels say now, this one went through the scheduler.
      if (pod.isStored && pod.workload.resource.annotation('hami.io/vgpu-node').exists) continue;
      yield* outcome(pod, requests, pod.route.miss ?? skippedContainer(pod, first));
    }
  },
};

/** HAMi brings the plugin for NVIDIA's cards. Other vendors' whole devices come from plugins that do without it. */
function needsHami(request: DeviceRequest): boolean {
  const isHamis = request.device.vendor === 'nvidia' || request.asks.some(({ name }) => !isOfferedByOtherPlugins(name));
  return isHamis && getsDevice(request);
}

function skippedContainer({ platform }: ApplicationPod, { container }: DeviceRequest): Miss {
  const kind = isPrivileged(container) ? 'privileged' : 'init';
  return {
    because: `HAMi 2.${platform.minor} does not read ${kind} containers such as ${container.name}`,
    remedy: kind === 'init' ? `Set schedulerName: ${platform.schedulerName}.` : 'Remove privileged.',
    at: kind === 'init' ? container.field.get('resources') : container.field.get('securityContext', 'privileged'),
  };
}

function* outcome(
  { workload, platform }: ApplicationPod,
  requests: readonly DeviceRequest[],
  miss: Miss,
): Iterable<Problem> {
  const { at, related, remedy } = miss;
  const skips = `The webhook skips ${workload}, because ${miss.because}.`;
  const nodeName = workload.spec.get('nodeName');
  const uncounted = requests.find(({ count, device }) => !count && device.config.get('defaultGPUNum').exists);
  if ((workload.spec.get('schedulerName').text ?? DEFAULT_SCHEDULER) !== platform.schedulerName) {
    const message = `${skips} So ${platform.schedulerName} books no device for it, and it stays Pending or fails on the node.`;
    yield { severity: 'warning', at, related, message, remedy };
  } else if (nodeName.text) {
    const message = `${skips} With nodeName it skips the scheduler too, and fails on the node.`;
    const instead = `Use nodeSelector with kubernetes.io/hostname: ${nodeName.text} instead.`;
    yield { severity: 'warning', at: nodeName, message, remedy: instead };
  } else if (uncounted) {
    const { container, device } = uncounted;
    const message = `${skips} So nothing adds a count to container ${container.name}, and it gets no device.`;
    yield { severity: 'warning', at, related, message, remedy: `Add ${device.names.count}: 1.` };
  } else if (miss.isOptOut) {
    const message = `${skips} It names ${platform.schedulerName}, so it runs with its limit, but without the webhook's checks and defaults.`;
    yield { severity: 'info', at, related, message, remedy };
  }
}
