import type { Field } from '../../../../manifest/field';
import type { Severity } from '../../../finding';
import { ASCEND_MODE, isBookingAnnotation, METAX_APP_CLASS } from '../../../hami/workloads/annotations';
import { ApplicationPod, applicationPodsOf, isPrivileged, webhookRequestsOf } from '../../../hami/workloads/pods';
import { DeviceRequest, formatAsk, IMPOSSIBLE_MIB } from '../../../hami/workloads/requests';
import type { Problem, Rule } from '../../../rule';

const MTHREADS_SLICES = [2, 4, 8, 16, 32, 64, 96];

interface Denial {
  readonly at: Field;
  /** Completes "The webhook denies the pod, because ...". */
  readonly because: string;
  readonly remedy: string;
  /** Given when the denial depends on the version. */
  readonly severity?: Severity;
}

export const gpuPodDenied: Rule = {
  id: 'gpu-pod-denied',
  topic: 'Workloads',
  summary: "HAMi's webhook denies a pod",
  why: 'A Deployment or a Job is applied without complaint, and then makes no pods. The reason is only in the events of its ReplicaSet or Job.',
  severities: {
    error: 'when the webhook surely handles the pod',
    warning: 'when that, or the version, is in doubt; and for booking annotations that an older version lets in',
  },
  fix: 'Leave out `privileged`, `nodeName` and the annotations that the scheduler writes.',
  *check(index, target) {
    for (const pod of applicationPodsOf(index, target).filter(({ isStored }) => !isStored)) {
      const requests = webhookRequestsOf(pod);
      const denials = requests.length > 0 ? podDenials(pod) : [];
      for (const denial of [...denials, ...requests.flatMap((request) => [...vendorDenials(pod, request)])]) {
        const { at, because, remedy, severity = 'error' } = denial;
        const message = `The webhook denies ${describePods(pod)}, because ${because}.`;
        yield { severity: pod.route.isCertain ? severity : 'warning', at, message, remedy };
      }
      yield* bookingFaults(pod);
    }
  },
};

function describePods({ workload }: ApplicationPod): string {
  return workload.resource.kind === 'Pod' ? String(workload) : `the pods of ${workload}`;
}

function* podDenials({ workload, platform }: ApplicationPod): Iterable<Denial> {
  const nodeName = workload.spec.get('nodeName');
  if (nodeName.text) {
    const remedy = `Use nodeSelector with kubernetes.io/hostname: ${nodeName.text} instead.`;
    yield { at: nodeName, because: 'nodeName would skip the scheduler, which books the device', remedy };
  }
  for (const container of platform.treatment.readsEveryContainer ? workload.containers.filter(isPrivileged) : []) {
    yield {
      at: container.field.get('securityContext', 'privileged'),
      because: `container ${container.name} is privileged, and would see every device of the node`,
      remedy: 'Remove privileged from every container of the pod, and add the capabilities that it needs.',
      severity: platform.misfit,
    };
  }
}

function* vendorDenials({ workload, platform }: ApplicationPod, request: DeviceRequest): Iterable<Denial> {
  const { device, count, memory, cores } = request;
  const annotations = workload.template.get('metadata', 'annotations');
  const [cards, amount, severity] = [count?.amount ?? 1, memory?.amount ?? 0, platform.misfit];
  if (device.vendor === 'metax' && count && cards !== 1 && annotations.get(METAX_APP_CLASS).exists) {
    yield { at: count.at, because: `${METAX_APP_CLASS} allows one device only`, remedy: 'Ask for 1.' };
  }
  if (device.vendor === 'amd' && cores?.amount === 0) {
    const remedy = 'Write a number from 1 to 100, or remove the line.';
    yield { at: cores.at, because: `it asks for ${formatAsk(cores)}`, remedy, severity };
  }
  const isSoftSplit = annotations.get(ASCEND_MODE).text === 'hami-core';
  if (device.vendor === 'vnpus' && cores?.amount && !isSoftSplit && platform.treatment.deniesAscendTemplateCores) {
    const remedy = `Add the annotation ${ASCEND_MODE}: hami-core, or remove ${cores.name}.`;
    yield { at: cores.at, because: `${cores.name} works in hami-core mode only`, remedy, severity };
  }
  // An amount with a unit is reported as that.
  if (!memory || amount * device.memoryUnit >= IMPOSSIBLE_MIB) return;
  const hasOwnSizes = device.config.get('memoryPerCard').items.some(({ number }) => number !== 96);
  if (device.vendor === 'mthreads' && cards === 1 && !hasOwnSizes && !MTHREADS_SLICES.includes(amount)) {
    const remedy = `Write one of ${MTHREADS_SLICES.join(', ')}. Each unit is 512 MiB.`;
    yield { at: memory.at, because: `${formatAsk(memory)} is no size of a slice`, remedy, severity };
  }
  if (device.vendor !== 'vnpus' || isSoftSplit || !platform.treatment.fitsAscendTemplatesAtAdmission) return;
  const capacity = device.config.get('memoryCapacity').number ?? Infinity;
  const isSlice = device.config.get('templates').items.some((each) => amount <= (each.get('memory').number ?? -1));
  if (amount > capacity) {
    const remedy = `Ask for ${capacity} at most. The amount is for each device.`;
    yield { at: memory.at, because: `${formatAsk(memory)} is more than the chip has`, remedy, severity };
  } else if (isSlice && cards > 1) {
    const remedy = `Ask for 1 device, remove ${memory.name}, or set ${ASCEND_MODE}: hami-core.`;
    yield { at: memory.at, because: 'Ascend templates slice one device only', remedy, severity };
  }
}

function* bookingFaults(pod: ApplicationPod): Iterable<Problem> {
  const { workload, platform, route } = pod;
  const [booking] = workload.template
    .get('metadata', 'annotations')
    .entries.filter(([key]) => isBookingAnnotation(key));
  if (!booking) return;
  const [key, at] = booking;
  const isDenied = platform.treatment.deniesBookings && !route.miss;
  yield {
    severity: isDenied && route.isCertain ? platform.misfit : 'warning',
    at,
    message: isDenied
      ? `The webhook denies ${describePods(pod)}, because only the scheduler may write ${key}.`
      : `${workload} has ${key}, which the scheduler writes and trusts, so it may book devices that the pod does not hold.`,
    remedy: 'Remove the hami.io annotations that were copied from a running pod.',
  };
}
