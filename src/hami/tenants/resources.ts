import { isRecord, unique } from '../../util/data';
import type { Devices } from '../devices/resolve';
import { VendorName, VENDORS } from '../devices/vendors';

type Fields = Readonly<Record<string, unknown>>;

/** An extended resource for which HAMi's webhook gives a pod to HAMi's scheduler. */
export interface DeviceResource {
  readonly name: string;
  readonly vendor: VendorName;
  readonly role: 'count' | 'memory' | 'percentage' | 'cores';
  /** The part of the device config that names it: the vendor's section, or one chip. */
  readonly config: Fields;
}

/** Read from the device config, so that renamed resources and `rawConfig` count. */
export function deviceResources({ config, managedResources }: Devices): DeviceResource[] {
  return (Object.keys(managedResources) as VendorName[]).flatMap((vendor) => {
    const section = config[VENDORS[vendor].section ?? vendor];
    const parts = [section, isRecord(section) && section['configs']].flat().filter(isRecord);
    return parts.flatMap((part) =>
      Object.entries(part).flatMap(([field, name]) => {
        const role = roleOf(vendor, field);
        return role && typeof name === 'string' && name !== '' ? [{ name, vendor, role, config: part }] : [];
      }),
    );
  });
}

/** The names of one vendor's resources, or of all. */
export function namesOf(resources: readonly DeviceResource[], vendor?: VendorName): string[] {
  return unique(resources.filter((each) => each.vendor === (vendor ?? each.vendor)).map(({ name }) => name));
}

function roleOf(vendor: VendorName, field: string): DeviceResource['role'] | undefined {
  // A priority alone asks for no device.
  if (!field.startsWith('resource') || field.includes('Priority')) return undefined;
  if (field.includes('Percentage')) return 'percentage';
  if (field.includes('Memory')) return 'memory';
  // AWS Neuron's cores are whole ones, and not a percentage of a card.
  return field.includes('Core') && vendor !== 'awsneuron' ? 'cores' : 'count';
}
