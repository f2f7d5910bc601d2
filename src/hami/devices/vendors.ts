import type { VendorProps, VendorsProps } from './props';

export type VendorName = keyof VendorsProps;

/** A vendor's fields of device-config.yaml. */
export type VendorConfig<Name extends VendorName> = Omit<NonNullable<VendorsProps[Name]>, keyof VendorProps>;

export interface VendorTraits<Name extends VendorName> {
  /** The section of device-config.yaml, if it is not the vendor's name. */
  readonly section?: string;
  /** The extender's flag, for a vendor that is off unless it is given. */
  readonly flag?: string;
  /** Resources that the vendor's own plugin advertises on nodes, so kube-scheduler accounts for them itself. */
  readonly unmanaged?: readonly (keyof VendorConfig<Name>)[];
}

/** Where HAMi treats a vendor unlike the others. The order is that of device-config.yaml. */
export const VENDORS: { readonly [Name in VendorName]-?: VendorTraits<Name> } = {
  nvidia: {},
  cambricon: { unmanaged: ['resourceMemoryName', 'resourceCoreName'] },
  hygon: {},
  metax: {},
  ascend: { section: 'vnpus', flag: '--enable-ascend' },
  mthreads: { unmanaged: ['resourceMemoryName', 'resourceCoreName'] },
  enflame: {},
  kunlun: {},
  awsneuron: {},
  iluvatar: { section: 'iluvatars', flag: '--enable-iluvatar' },
  vastai: {},
  biren: {},
  amd: {},
};

export const VENDOR_NAMES = Object.keys(VENDORS) as VendorName[];
