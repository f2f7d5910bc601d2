// The parts that every workload has: a pod, containers, a ServiceAccount, a Service and a rollout strategy.
import type { SecurityContext, StringMap, UpdateStrategy } from '../../settings/kubernetes-types';
import { PropPath, within } from '../../settings/report';
import { unique } from '../../util/data';
import type { Context, HamiPath } from '../context';
import { LEADER_LABEL, selectorLabels, WEBHOOK_OPT_OUT } from '../names';
import type { Image } from './images';
import { checkNodePort } from './listener';
import { checkPlacement } from './pod-checks';
import type { ServiceProps } from './props';
import { checkServiceAnnotations } from './reserved-metadata';
import type { ContainerSettings, PodSettings } from './settings';

/** The Helm chart finds each `Pod` and `Container` of a component by `is`, and its values keys by `path`. */
export interface Pod extends PodSettings {
  readonly is: 'pod';
  readonly path: HamiPath;
  /** The props of its containers. */
  readonly containerPaths: readonly HamiPath[];
  readonly pullSecrets: readonly string[];
}

export interface Container extends Omit<ContainerSettings, 'image'> {
  readonly is: 'container';
  readonly path: HamiPath;
  readonly image: Image;
  readonly locked: Generated;
}

export interface Account {
  readonly name: string;
  /** Made by the user. */
  readonly existing: boolean;
}

export interface Workload {
  readonly account: Account;
  readonly pod: Pod;
}

/** A DaemonSet that needs the host, and what it asks of Pod Security and OpenShift. */
export interface NodeAgent extends Workload {
  readonly hostPid?: boolean;
  readonly hostNetwork?: boolean;
  readonly securityContexts?: readonly (SecurityContext | undefined)[];
}

export type Service = Required<ServiceProps>;

/** Generated flags and variables that other objects depend on, each with the prop that sets it. */
export type Generated = Readonly<Record<string, HamiPath | undefined>>;

export function resolveAccount(existing: string | undefined, ownName: string): Account {
  return { name: existing ?? ownName, existing: existing !== undefined };
}

export function resolvePod(
  context: Context,
  path: HamiPath,
  { nodeSelector, tolerations, affinity, priorityClassName, podAnnotations, podLabels }: PodSettings,
  containers: readonly Container[],
): Pod {
  const { general, report, namespace } = context;
  refuseOwnLabels(context, within(path, 'podLabels'), podLabels);
  checkPlacement(context, path, nodeSelector, affinity);
  const onGke = general.preset === 'gke' || /-gke\b/.test(general.kubeVersion ?? '');
  if (onGke && namespace !== 'kube-system' && priorityClassName.startsWith('system-')) {
    report.warn(
      'gke-priority-class',
      within(path, 'priorityClassName'),
      `GKE admits ${priorityClassName} pods outside kube-system only with a ResourceQuota for that class. Add one, or set another class.`,
    );
  }
  return {
    is: 'pod',
    path,
    containerPaths: containers.map((container) => container.path),
    pullSecrets: unique([...general.images.pullSecrets, ...containers.flatMap(({ image }) => image.pullSecrets)]),
    nodeSelector,
    tolerations,
    affinity,
    priorityClassName,
    podAnnotations,
    podLabels,
  };
}

export function warnIfOnEveryNode({ report }: Context, { path, nodeSelector, affinity }: Pod, device: string): void {
  if (Object.keys(nodeSelector).length > 0 || affinity.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution)
    return;
  const message = `The privileged plugin will run on every node. Select the ${device} nodes by a label.`;
  report.warn('plugin-on-every-node', within(path, 'nodeSelector'), message);
}

export function refuseOwnLabels({ names, report }: Context, path: PropPath<HamiPath>, labels: StringMap): void {
  const own = [...Object.keys({ ...selectorLabels(names, ''), ...LEADER_LABEL }), WEBHOOK_OPT_OUT.key];
  for (const key of own.filter((candidate) => candidate in labels)) {
    report.error(within(path, key), 'Selectors depend on this label, so it cannot be set. Use another key.');
  }
}

/** The user's copy of a locked variable would win, and the objects that depend on ours would not follow. */
export function resolveContainer(
  { report }: Context,
  path: HamiPath,
  { resources, extraArgs = [], extraEnv = [] }: Pick<ContainerSettings, 'resources'> & Partial<ContainerSettings>,
  image: Image,
  locked: Generated = {},
): Container {
  extraEnv.forEach(({ name }, index) => {
    if (Object.hasOwn(locked, name)) {
      const prop = locked[name];
      const fix = prop === undefined ? 'Remove it.' : `Set ${report.name(prop)} instead.`;
      report.error(within(path, 'extraEnv', index), `${name} is generated, and other objects depend on it. ${fix}`);
    }
    if (extraEnv.findIndex((other) => other.name === name) < index) {
      report.error(within(path, 'extraEnv', index), `${name} is given twice. Remove one.`);
    }
  });
  return { is: 'container', path, image, resources, extraArgs, extraEnv, locked };
}

export function checkService(context: Context, path: HamiPath, service: Service): void {
  const { type, metricsPort, labels } = service;
  checkServiceAnnotations(context.report, path, service);
  refuseOwnLabels(context, within(path, 'labels'), labels);
  if (type === 'NodePort') checkNodePort(context, within(path, 'metricsPort'), metricsPort);
}

/**
 * Kubernetes refuses rolling-update settings on any other type. So they are always stated: server-side apply removes
 * them on a change of type only if they were ours.
 */
export function resolveStrategy<Type extends string>(
  { report }: Context,
  path: HamiPath,
  { type = 'RollingUpdate', rollingUpdate }: UpdateStrategy<Type> = {},
  defaults: UpdateStrategy<Type>['rollingUpdate'],
): UpdateStrategy<Type> {
  if (type === 'RollingUpdate') {
    const bounds = { ...defaults, ...rollingUpdate };
    const above = [bounds.maxSurge, bounds.maxUnavailable].filter((bound) => parseInt(String(bound)) > 0).length;
    // A DaemonSet, whose defaults have no surge, takes only one of the two.
    if (above === 0 || (above === 2 && defaults?.maxSurge === undefined)) {
      const state = `maxSurge is ${bounds.maxSurge ?? 0} and maxUnavailable is ${bounds.maxUnavailable}`;
      report.error(
        within(path, 'rollingUpdate'),
        `Kubernetes refuses a rollout where ${state}. Make one of them 0 and the other more.`,
      );
    }
    return { type, rollingUpdate: bounds };
  }
  report.unused(within(path, 'rollingUpdate'), rollingUpdate, `the type is ${type}`);
  return { type };
}
