import type { VendorProps, VendorsProps } from './props';

export type VendorName = keyof VendorsProps;

/** A vendor's fields of device-config.yaml. */
export type VendorConfig<Name extends VendorName> = Omit<NonNullable<VendorsProps[Name]>, keyof VendorProps | 'plugin'>;

export interface VendorTraits<Name extends VendorName> {
  /** The section of device-config.yaml, if it is not the vendor's name. */
  readonly section?: string;
  /** Where to get its device plugin, if we do not always generate it. */
  readonly pluginAt?: string;
  /** The extender's flag, for a vendor that is off unless it is given. */
  readonly flag?: string;
  /** Resources that the vendor's own plugin advertises on nodes, so kube-scheduler accounts for them itself. */
  readonly unmanaged?: readonly (keyof VendorConfig<Name>)[];
}

const GITHUB = 'https://github.com/Project-HAMi';
const GUIDE = 'https://project-hami.io/docs/userguide';

/** Where HAMi treats a vendor unlike the others. The order is that of device-config.yaml. */
export const VENDORS: { readonly [Name in VendorName]-?: VendorTraits<Name> } = {
  nvidia: {},
  cambricon: {
    pluginAt: `${GUIDE}/cambricon-device/enable-cambricon-mlu-sharing`,
    unmanaged: ['resourceMemoryName', 'resourceCoreName'],
  },
  hygon: { pluginAt: `${GITHUB}/dcu-vgpu-device-plugin` },
  metax: { pluginAt: `${GUIDE}/device-supported` },
  ascend: { pluginAt: `${GITHUB}/ascend-device-plugin`, section: 'vnpus', flag: '--enable-ascend' },
  mthreads: {
    pluginAt: 'https://docs.mthreads.com/cloud-native/cloud-native-doc-online/',
    unmanaged: ['resourceMemoryName', 'resourceCoreName'],
  },
  enflame: { pluginAt: `${GUIDE}/enflame-device/enable-enflame-gcu-sharing` },
  kunlun: { pluginAt: `${GUIDE}/kunlunxin-device/enable-kunlunxin-schedule` },
  awsneuron: { pluginAt: `${GUIDE}/awsneuron-device/enable-awsneuron-managing` },
  iluvatar: {
    pluginAt: `${GUIDE}/iluvatar-device/enable-iluvatar-gpu-sharing`,
    section: 'iluvatars',
    flag: '--enable-iluvatar',
  },
  vastai: { pluginAt: `${GUIDE}/device-supported` },
  biren: { pluginAt: `${GITHUB}/biren-device-plugin` },
  amd: { pluginAt: `${GITHUB}/amd-device-plugin` },
};

export const VENDOR_NAMES = Object.keys(VENDORS) as VendorName[];
