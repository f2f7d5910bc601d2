import type { HamiReport } from '../context';
import type { DevicesProps } from './props';
import { VENDOR_NAMES } from './vendors';

/** Writes `devices.only` out as each vendor's `enabled`. It wins, since a copy of the chart's values enables most. */
export function withOnlyVendors<Props extends { readonly devices?: DevicesProps }>(
  props: Props,
  report: HamiReport,
): Props {
  const { devices } = props;
  const only = devices?.only;
  if (devices === undefined || only === undefined) return props;
  const vendors = VENDOR_NAMES.map((name) => {
    const enabled = only.includes(name);
    if (devices[name]?.enabled === !enabled) {
      const message = `Has no effect, because ${report.name('devices.only')} ${enabled ? 'names' : 'leaves out'} this vendor.`;
      report.warn('no-effect', `devices.${name}.enabled`, message);
    }
    return [name, { ...devices[name], enabled }];
  });
  return { ...props, devices: { ...devices, ...Object.fromEntries(vendors) } };
}
