export { DraAdminAccess } from './dra-admin-access';
export type { DraAdminAccessProps } from './dra-admin-access';
export { DraKubeletPlugin } from './dra-kubelet-plugin';
export type { DraKubeletPluginProps } from './dra-kubelet-plugin';
export type * from './dra/plugin-props';
export { DraKubeletPluginPolicy } from './dra-kubelet-plugin-policy';
export type { DraKubeletPluginPolicyProps, DraKubeletPluginWrites } from './dra-kubelet-plugin-policy';
export { DeviceStatusGrant, ResourceClaimBindingGrant, ResourcePoolStatusGrant } from './grants/dra';
export type { DeviceStatusGrantProps, GrantProps } from './grants/dra';
export { KubeletTokenAudienceGrant, PodCertificateSignerGrant } from './grants/kubelet';
export type {
  KubeletGrantProps,
  KubeletTokenAudienceGrantProps,
  PodCertificateSignerGrantProps,
} from './grants/kubelet';
export { PodCertificateSignerPolicy } from './grants/signer';
export { NodeAgentPolicy } from './node-agent-policy';
export type { NodeAgentPolicyProps } from './node-agent-policy';
export type * from './node/writes';
export type {
  NamedProps,
  PlainSubject,
  PolicyMode,
  PolicyProps,
  ServiceAccountName,
  Subject,
  SubjectProvider,
} from './types';
