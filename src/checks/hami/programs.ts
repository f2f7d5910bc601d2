import { memoize } from '../../util/maps';
import type { CheckIndex, Programs } from '../check-index';
import { callsOf } from './calls';
import { servedCertificate } from './certificate';
import { containerIn, runsHami } from './components';
import { callsHami } from './faults';
import { isPartOfHami } from './installs';
import { COMPONENT_LABEL, ROLE_LABEL, runningLabels } from './labels';
import { listenerOn } from './listeners';

const callsToHami = memoize((index: CheckIndex) => {
  const calls = callsOf(index).filter((call) => callsHami(index, call));
  return { services: new Set(calls.map(({ service }) => service)), entries: new Set(calls.map(({ entry }) => entry)) };
});

/** What the links and the generic rules learn about HAMi. */
export const hamiPrograms: Programs = {
  runIn: runsHami,
  ownsWorkload: isPartOfHami,
  ownsService: (index, service) => callsToHami(index).services.has(service),
  ownsWebhook: (index, entry) => callsToHami(index).entries.has(entry),
  listensOn: (workload, port) => listenerOn(workload, port) !== undefined,
  servedSecret(index, workload) {
    const extender = containerIn(workload, 'extender');
    return extender && servedCertificate(index, extender)?.secret;
  },
  runningLabels,
  runTimeLabels: new Map([
    [
      ROLE_LABEL,
      `Label the extender's pods ${COMPONENT_LABEL.key}=${COMPONENT_LABEL.value}: it marks only those as leader.`,
    ],
  ]),
};
