import type { Resource } from '../../../manifest/resource';
import { admissionPoliciesOf, driversOf } from '../../links/admission';
import type { Rule } from '../../rule';

export const policyDriver: Rule = {
  id: 'policy-driver',
  topic: 'DRA',
  summary: 'An admission policy is written for a DRA driver that no DeviceClass names',
  why: "The driver's name is a string inside CEL. If it is wrong, the policy denies every ResourceSlice of the real driver, or never fires.",
  severities: {
    warning: 'when the DeviceClasses name other drivers',
    info: 'when there is no DeviceClass among the objects',
  },
  fix: "Use the name in the DeviceClass's selector. If the class is made elsewhere, declare DeviceClass/DRIVER as external.",
  *check(index) {
    const classes = index.all('DeviceClass');
    const named = new Set(classes.flatMap(stringsIn));
    const reported = new Set<string>();
    for (const policy of admissionPoliciesOf(index)) {
      const drivers = driversOf(policy, 'matchConditions', 'variables', 'validations');
      for (const name of drivers?.names ?? []) {
        if (named.has(name) || index.isExternal('DeviceClass', name) || reported.has(name)) continue;
        reported.add(name);
        yield {
          severity: classes.length > 0 ? 'warning' : 'info',
          at: drivers?.at,
          related: classes[0]?.get('spec', 'selectors'),
          message: `${policy.resource} is written for the driver ${name}, which no DeviceClass among the objects names.`,
        };
      }
    }
  },
};

/** The strings in a class's selectors, and the drivers that it configures. */
function stringsIn(deviceClass: Resource): string[] {
  const selectors = deviceClass.get('spec', 'selectors').items.map((each) => each.get('cel', 'expression').text ?? '');
  return [
    ...selectors.flatMap((expression) => expression.match(/(?<=['"])[\w.-]+(?=['"])/g) ?? []),
    ...deviceClass.get('spec', 'config').items.flatMap((each) => each.get('opaque', 'driver').text ?? []),
  ];
}
