// A container's own variables replace those that the device plugin sets. `e` is always one entry of `env`.
import type { Check } from '../../policies/admission-policy';
import { Cel, fieldOr, isListed, listAt, listOf, quote } from '../../policies/cel';
import { unique } from '../../util/data';
import { when } from '../common/objects';
import { asksFor, inNoContainer } from './containers';
import type { Installation } from './needs';
import type { Tenants } from './resolve';
import { namesOf } from './resources';
import { VENDOR_GUARDS } from './vendors';

/** With `overwriteEnv`, the webhook itself writes the first two. */
const NO_DEVICES = ['none', '', 'void'];

export function environmentChecks({ devices }: Installation, { resources, refuseEnvFrom }: Tenants): Check[] {
  const vendors = unique(resources.map(({ vendor }) => vendor));
  const listed = (kind: 'visibility' | 'limits' | 'sharedVariables'): string[] =>
    vendors.flatMap((vendor) => VENDOR_GUARDS[vendor][kind] ?? []);
  const ofOwnDevice = vendors.flatMap((vendor) => {
    const { sharedVariables } = VENDOR_GUARDS[vendor];
    return sharedVariables ? [`${isListed('e.name', sharedVariables)} && ${asksFor(namesOf(resources, vendor))}`] : [];
  });
  const switches = devices.nvidia ? harmlessSwitches(devices.nvidia.gpuCorePolicy) : {};
  const guarded = [
    ...listed('visibility'),
    ...listed('limits'),
    ...listed('sharedVariables'),
    ...Object.keys(switches),
  ];
  return [
    refuseVariables(
      'visibleDevices',
      `${isListed('e.name', listed('visibility'))} && !${hasValue(NO_DEVICES)}`,
      'HAMi shows a container the devices that it booked. Remove the variable, and ask for devices under resources.limits.',
    ),
    refuseVariables(
      'limitVariables',
      [isListed('e.name', listed('limits')), ...ofOwnDevice].join(' || '),
      'HAMi sets it from the request. Remove the variable, and ask for memory and cores under resources.limits.',
    ),
    ...Object.entries(switches).map(([name, values], index) =>
      refuseVariables(
        `switch${index}`,
        `e.name == ${quote(name)} && !${hasValue(values)}`,
        `It can switch a limit off. Remove the variable, or write the value "${values[0]}".`,
      ),
    ),
    ...when(refuseEnvFrom, envFromCheck(guarded)),
  ];
}

/** The variables that switch HAMi-core's limits off, with the values that do not. The webhook adds the install's policy. */
function harmlessSwitches(corePolicy = 'default'): Record<string, string[]> {
  return {
    CUDA_DISABLE_CONTROL: ['false', 'False', 'FALSE', '0'],
    GPU_CORE_UTILIZATION_POLICY: unique(['force', 'FORCE', corePolicy]),
    ACTIVE_OOM_KILLER: ['true', '1'],
  };
}

function refuseVariables(name: string, condition: Cel, remedy: string): Check {
  return inNoContainer(name, `${listAt('c', 'env')}.map(e, ${condition}, e.name)`, 'set', remedy);
}

/** A policy cannot see what `valueFrom` gives, so that never counts as harmless. */
function hasValue(values: readonly string[]): Cel {
  return `(!has(e.valueFrom) && ${fieldOr('e', 'value', "''")} in ${listOf(values)})`;
}

/** A source is harmless if no guarded name can begin with its prefix. */
function envFromCheck(guarded: readonly string[]): Check {
  const prefix = fieldOr('source', 'prefix', "''");
  const starts = listOf(guarded.map((name) => name.replace('*', '')));
  const canHide = `${starts}.exists(name, name.startsWith(${prefix}) || ${prefix}.startsWith(name))`;
  return inNoContainer(
    'envFrom',
    `${listAt('c', 'envFrom')}.map(source, ${canHide}, 'envFrom')`,
    'use',
    'It can hide a variable that lifts a limit. Give it a prefix such as APP_, or list each variable under env, with valueFrom.',
  );
}
