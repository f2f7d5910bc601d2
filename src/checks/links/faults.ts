import { formatRef } from '../../manifest/resource';
import type { CheckIndex } from '../check-index';
import type { Severity } from '../finding';
import type { Problem } from '../rule';
import type { Call, Route } from './calls';
import { portsOf, protocolOf } from './services';

/** A link that is broken in a product that a pack owns cannot work. In other manifests the far end is often made elsewhere. */
export function brokenLink(isOwned: boolean): Severity {
  return isOwned ? 'error' : 'warning';
}

export const OR_DECLARE = 'If it is made elsewhere, declare it as external.';

/** A call to a Service that is not there, or to a port that the Service lacks. */
export function* serviceFaults(
  index: CheckIndex,
  call: Route & Pick<Call, 'at' | 'address'>,
  subject: string,
  isOwned: boolean,
): Iterable<Problem> {
  const { serviceRef, service, servicePort, address, at } = call;
  const severity = brokenLink(isOwned);
  if (serviceRef && !index.has('Service', serviceRef.name, serviceRef.namespace)) {
    const message = `${subject} calls ${formatRef(serviceRef)}, which is not among the objects.`;
    yield { severity, at, message, remedy: `Name the Service in front of the pods that answer. ${OR_DECLARE}` };
  } else if (service && !servicePort && service.get('spec', 'type').text !== 'ExternalName') {
    const ports = portsOf(index, service).flatMap((each) => {
      const [number, protocol] = [each.field.get('port').number, protocolOf(each)];
      return number === undefined ? [] : protocol === 'TCP' ? number : `${number}/${protocol}`;
    });
    const message = `${subject} calls port ${address?.port} of ${service}, which offers ${ports.join(', ') || 'none'}.`;
    yield {
      severity,
      at,
      related: service.get('spec', 'ports'),
      message,
      remedy: 'Call a port that the Service offers.',
    };
  }
}

export function webhookName({ entry }: Call): string {
  return `Webhook ${entry.get('name').text ?? '(no name)'}`;
}
