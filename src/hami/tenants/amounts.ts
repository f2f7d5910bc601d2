// The API server takes any whole number for an extended resource. HAMi misreads the large ones, and wraps at 32 bits.
import { Check, noneOf } from '../../policies/admission-policy';
import { Cel, fieldOr, listAt, listOf, text } from '../../policies/cel';
import { unique, valueAt } from '../../util/data';
import { when } from '../common/objects';
import { amountOf, asksFor, inNoContainer, LIMITS } from './containers';
import type { Installation } from './needs';
import type { Tenants } from './resolve';
import { DeviceResource, namesOf } from './resources';
import { VENDOR_GUARDS } from './vendors';

/** No node has more. */
const MOST_DEVICES = 999;
/** No card has more, and any amount that is written with M, Mi, G or Gi is larger. */
const MOST_MIB = 999_999;

interface Range {
  readonly most: number;
  readonly remedy: string;
}

export function amountChecks(installation: Installation, { resources }: Tenants): Check[] {
  const ranges = resources.flatMap((resource) => rangeOf(resource).map((range) => ({ ...range, name: resource.name })));
  const tooLarge = unique(ranges.map(({ remedy }) => remedy)).map((remedy, index) => {
    const alike = ranges.filter((range) => range.remedy === remedy);
    const exceeds = `quantity(${amountOf('n')}).isGreaterThan(quantity('${Math.max(...alike.map(({ most }) => most))}'))`;
    const names = listOf(unique(alike.map(({ name }) => name)));
    return refuseAmounts(`tooLarge${index}`, `n in ${names} && ${exceeds}`, remedy);
  });
  return [
    ...tooLarge,
    ...zeroChecks(installation, resources),
    ...when(!installation.release.booksSidecars, sidecarCheck(installation, resources)),
  ];
}

/** A sidecar that is the pod's only container with a device is booked in full. */
function sidecarCheck({ release }: Installation, resources: readonly DeviceResource[]): Check {
  const isOffender = `${fieldOr('c', 'restartPolicy', "''")} == 'Always' && ${asksFor(namesOf(resources))}`;
  return noneOf(
    'sidecars',
    `size(variables.devices) > 1 ? ${listAt('object', 'spec.initContainers')}.map(c, ${isOffender}, c.name) : []`,
    (name) => text`ask for devices in the sidecar ${name} and in another container`,
    `HAMi ${release.minor} books only the larger share, though both run at once. Move the sidecar to spec.containers.`,
  );
}

/** `condition` is about the resource `n` of the container `c`. */
function refuseAmounts(name: string, condition: Cel, remedy: string): Check {
  return inNoContainer(name, `${LIMITS}.map(n, ${condition}, ${text`${'n'}: ${amountOf('n')}`})`, 'ask for', remedy);
}

function rangeOf({ role, vendor, config }: DeviceResource): Range[] {
  const { memoryUnit = Number(config['memoryFactor']) || 1, sumsCores } = VENDOR_GUARDS[vendor];
  if (role === 'count')
    return [{ most: MOST_DEVICES, remedy: 'It is a number of devices on one node. Write one such as 1.' }];
  if (role === 'cores' && sumsCores)
    return [{ most: MOST_DEVICES * 100, remedy: 'Write the cores of one card, up to 100.' }];
  if (role !== 'memory') return [{ most: 100, remedy: 'It is a percentage of each card. Write a number up to 100.' }];
  if (memoryUnit === 'any') return [];
  const unit = memoryUnit === 1 ? 'MiB' : `units of ${memoryUnit} MiB`;
  const remedy = `It is a plain number of ${unit}. For 8 GiB, write ${Math.ceil(8192 / memoryUnit)}.`;
  // For a whole Ascend chip the webhook writes its memory in MiB, whatever the unit.
  return [{ most: Math.max(Math.floor(MOST_MIB / memoryUnit), Number(config['memoryAllocatable']) || 0), remedy }];
}

/** For NVIDIA's cards, HAMi reads a zero as the opposite of a limit. */
function zeroChecks({ devices }: Installation, resources: readonly DeviceResource[]): Check[] {
  const named = (...roles: DeviceResource['role'][]): string[] =>
    resources.filter(({ vendor, role }) => vendor === 'nvidia' && roles.includes(role)).map(({ name }) => name);
  const isZero = (role: DeviceResource['role']): Cel => `n in ${listOf(named(role))} && ${amountOf('n')} == '0'`;
  // The webhook hides the cards only from a container that does not name the count at all.
  const hidesCards = valueAt(devices.config, ['nvidia', 'overwriteEnv']) === true;
  const hasShare = asksFor(named('memory', 'percentage', 'cores'));
  return when(
    devices.nvidia,
    refuseAmounts(
      'noCard',
      hidesCards ? isZero('count') : `${isZero('count')} && ${hasShare}`,
      'HAMi sets no limit for such a container. Write 1 or more, or remove all of its GPU resources.',
    ),
    refuseAmounts(
      'noMemory',
      `${isZero('memory')} && ${asksFor(named('count'))} && !(${asksFor(named('percentage'))})`,
      'HAMi reads that as no amount, and by default books the whole card. Write the memory that it needs, or remove the line.',
    ),
    refuseAmounts(
      'noPercentage',
      `${isZero('percentage')} && ${asksFor(named('count'))} && !(${asksFor(named('memory'))})`,
      'HAMi reads that as no limit. Write a percentage from 1 to 100, or remove the line.',
    ),
  );
}
