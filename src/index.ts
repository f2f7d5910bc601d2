// The public API. Whatever is exported here is kept by every later release.
export { Hami } from './hami/hami';
export type * from './hami/members';
export { propsFromValues } from './values/props-from-values';
export type { PropsFromValuesOptions } from './values/props-from-values';
export { InvalidSettingsError } from './settings/report';
export type { Notice } from './settings/report';
export type * from './hami/props';
export type {
  Affinity,
  EnvVar,
  LabelSelector,
  NetworkPeer,
  Resources,
  SecurityContext,
  Toleration,
  TopologySpreadConstraint,
} from './settings/kubernetes-types';
export type { ContainerProps, ImageProps, PodProps, ServiceProps } from './hami/common/props';

export * from './policies';
export * from './requests';

export { ConsistencyChecks } from './guard/consistency-checks';
export type { ConsistencyChecksProps } from './guard/consistency-checks';
export { checkManifests } from './checks/run';
export type { CheckOptions, CustomRule, ExternalObject, RuleContext, RuleProblem, Waiver } from './checks/options';
export type { Finding, FindingLocation, Severity } from './checks/finding';

export { toYaml } from './manifest/write';
export type { ObjectRef } from './manifest/resource';
export type { KubeObject } from './manifest/object';
