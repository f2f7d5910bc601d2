import { ObjectIndex } from '../../../../manifest/object-index';
import { amountOf } from '../../../../manifest/quantity';
import { memoize } from '../../../../util/maps';
import { ApplicationPod, applicationPodsOf, describeContainer, webhookRequestsOf } from '../../../hami/workloads/pods';
import {
  Ask,
  DeviceRequest,
  formatAsk,
  IMPOSSIBLE_MIB,
  memoryRemedy,
  mibOf,
  shareIn,
} from '../../../hami/workloads/requests';
import { isOfferedByOtherPlugins } from '../../../hami/workloads/devices';
import type { Severity } from '../../../finding';
import type { Problem, Rule } from '../../../rule';

/** Few servers have more. */
const USUAL_CARDS_PER_NODE = 8;
/** A CUDA context alone takes more, so the number was meant as GiB. */
const TINY_MIB = 64;

/** What is wrong with one amount. `so` completes "The container asks for NAME: AMOUNT". */
type Fault = readonly [severity: Severity, ask: Ask, so: string, remedy: string];

export const gpuAmount: Rule = {
  id: 'gpu-amount',
  topic: 'Workloads',
  summary: 'A container asks for a device in a unit or an amount that HAMi misreads',
  why: 'Memory is a count of MiB, cores are a percentage, and the count is of physical cards on one node. Kubernetes accepts `8Gi` all the same, and the pod then fails on the node or stays Pending.',
  severities: {
    error: 'when the pod is refused, or can never start',
    warning: 'when it gets something other than what was written, or only an unusual node fits it',
  },
  fix: 'Write plain whole numbers under `limits`: a count of cards, MiB of memory, and cores from 0 to 100.',
  *check(index, target) {
    for (const pod of applicationPodsOf(index, target)) {
      for (const request of pod.requests) {
        const malformed = request.asks.flatMap((ask) => [...quantityFaults(request, ask)]);
        const faults =
          malformed.length > 0
            ? malformed
            : [...countFaults(index, request), ...memoryFaults(request), ...coreFaults(pod, request)];
        yield* faults.map(([severity, ask, so, remedy]): Problem => {
          const message = `${describeContainer(request.container)} asks for ${formatAsk(ask)}${so}.`;
          return { severity, at: ask.at, message, remedy };
        });
      }
    }
  },
};

/** What the API server demands of every extended resource. */
function* quantityFaults({ device, memory }: DeviceRequest, ask: Ask): Iterable<Fault> {
  const { amount, at, limit, request } = ask;
  // Anything else is a placeholder that some tool has yet to fill in.
  const looksLikeNumber = /^[-+.\d]/.test(String(at.value));
  if (amount === undefined && !looksLikeNumber) return;
  if (amount === undefined || !Number.isInteger(amount)) {
    const remedy =
      ask === memory
        ? `Write a plain number of ${device.memoryUnit === 1 ? 'MiB' : `units of ${device.memoryUnit} MiB`}.`
        : 'Write a whole number. For a part of a card, ask for 1 card and limit its memory and cores.';
    yield ['error', ask, ', but the API server takes only whole numbers from 0 for it', remedy];
  } else if (!limit.exists && device.vendor !== 'enflame') {
    // Enflame's webhook copies a request to the limits.
    yield ['error', ask, ' under requests only, which the API server refuses', 'Move it to limits.'];
  } else if (limit.exists && request.exists && (amountOf(request.value) ?? amount) !== amount) {
    const so = ` as its limit and ${amountOf(request.value)} as its request, but the API server wants them equal`;
    yield ['error', ask, so, 'Remove the request: it defaults to the limit.'];
  }
}

const mostCardsOnANode = memoize((index: ObjectIndex): number =>
  index.all('Node').reduce((most, node) => {
    const cards = node.annotation('hami.io/node-nvidia-register').text?.match(/GPU-/g)?.length ?? 0;
    return Math.max(most, cards);
  }, USUAL_CARDS_PER_NODE),
);

function* countFaults(index: ObjectIndex, request: DeviceRequest): Iterable<Fault> {
  const { device, count } = request;
  const share = shareIn(request);
  if (share && !count && !device.impliesCount && !isOfferedByOtherPlugins(share.name)) {
    yield ['warning', share, ' without a count, so it gets no device', `Add ${device.names.count}: 1.`];
  }
  if (share?.amount && count?.amount === 0) {
    const remedy = `Ask for 1 or more, or remove ${share.name} too.`;
    yield ['warning', count, `, so it gets no device in spite of ${formatAsk(share)}`, remedy];
  }
  if (device.vendor === 'nvidia' && count && (count.amount ?? 0) > mostCardsOnANode(index)) {
    const remedy = 'Ask for as many cards as the container uses. Its memory and cores size the share of each.';
    yield ['warning', count, ', which is that many physical cards on one node, and not slices of a card', remedy];
  }
}

function* memoryFaults({ device, memory, percentage }: DeviceRequest): Iterable<Fault> {
  const mib = memory && mibOf(device, memory);
  const fallback = device.config.get('defaultMemory').number;
  const zero = `, which HAMi reads as ${fallback ? `its default of ${fallback} MiB` : 'the whole card'}`;
  if (memory && mib !== undefined) {
    const read = `, which HAMi reads as ${mib.toLocaleString('en-US')} MiB`;
    if (mib >= IMPOSSIBLE_MIB) {
      // Kunlun's webhook lowers any amount to that of a whole card.
      const severity = device.vendor === 'kunlun' ? 'warning' : 'error';
      yield [severity, memory, `${read}, more than any card has`, memoryRemedy(device, memory)];
    } else if (mib > 0 && mib < TINY_MIB && device.vendor === 'nvidia') {
      const remedy = `Write a plain number of MiB. For ${mib} GiB that is ${(mib * 1024) / device.memoryUnit}.`;
      yield ['warning', memory, `${read}, too little to start CUDA`, remedy];
    } else if (mib === 0 && !percentage?.amount) {
      yield ['warning', memory, zero, 'Write the memory that the container needs, or remove the line.'];
    }
  }
  if (percentage?.amount === undefined) return;
  if (percentage.amount > 100) {
    yield ['error', percentage, ', but it is a percentage of one card', 'Write a number from 1 to 100.'];
  } else if (memory && mib) {
    yield ['warning', percentage, `, which is ignored beside ${formatAsk(memory)}`, 'Keep one of the two.'];
  } else if (percentage.amount === 0 && !memory) {
    yield ['warning', percentage, ', which limits nothing', 'Write a number from 1 to 100, or remove the line.'];
  }
}

function* coreFaults(pod: ApplicationPod, request: DeviceRequest): Iterable<Fault> {
  const { device, cores, count } = request;
  // AWS Neuron counts cores. For several cards, the webhooks of the other two write the sum themselves.
  const isSum = ['iluvatars', 'mthreads'].includes(device.vendor) && (count?.amount ?? 1) > 1;
  if (!cores?.amount || cores.amount <= 100 || device.vendor === 'awsneuron' || isSum) return;
  const { treatment, misfit } = pod.platform;
  const isDenied = treatment.deniesExcessCores.includes(device.vendor) && webhookRequestsOf(pod).includes(request);
  const so = `, but cores are a percentage of each card, so ${isDenied ? 'the webhook denies the pod' : 'it gets 100 at most'}`;
  const severity = isDenied && pod.route.isCertain ? misfit : 'warning';
  yield [severity, cores, so, 'Write a number up to 100. For more than one card, raise the count.'];
}
