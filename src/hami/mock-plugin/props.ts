import type { AccountProps, ContainerProps, OptIn, PodProps } from '../common/props';

export interface MockDevicePluginProps extends OptIn, PodProps, AccountProps, Omit<ContainerProps, 'extraArgs'> {}
