// The public API. Whatever is exported here is kept by every later release.
export { Hami } from './constructs/hami';
export type { HamiComponent, HamiServedComponent, HamiService } from './constructs/component';
export { InvalidSettingsError } from './settings/report';
export type { Notice } from './settings/report';
export type * from './model/props/admission';
export type * from './model/props/device-plugin';
export type * from './model/props/devices';
export type * from './model/props/hami';
export type * from './model/props/scheduler';
export type {
  Affinity,
  EnvVar,
  LabelSelector,
  NetworkPeer,
  Resources,
  SecurityContext,
  Toleration,
} from './settings/kubernetes-types';
export type { ContainerProps, ImageProps, PodProps, ServiceProps } from './model/props/workload';

export * from './policies';

export { checkManifests } from './checks/run';
export type { CheckOptions, CustomRule, ExternalObject, RuleContext, RuleProblem, Waiver } from './checks/options';
export type { Finding, FindingLocation, Severity } from './checks/finding';

export { toYaml } from './manifest/write';
export type { ObjectRef } from './manifest/resource';
export type { KubeObject } from './manifest/object';
