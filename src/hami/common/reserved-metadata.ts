// Annotations and labels that the API server itself reads, and refuses when they are wrong.
import type { ApiObject } from 'cdk8s';
import { Resource } from '../../manifest/resource';
import type { Field } from '../../manifest/field';
import type { StringMap } from '../../settings/kubernetes-types';
import { PropPath, within } from '../../settings/report';
import { cidr } from '../../settings/schemas';
import type { HamiPath, HamiReport } from '../context';

/** Says what is wrong with a value, if anything is. `suffix` is the key's part after the slash. */
type Check = (value: string, suffix: string, podSpec: Field) => string | false | undefined;

const PROFILE_TYPES: Readonly<Record<string, string>> = {
  unconfined: 'Unconfined',
  'runtime/default': 'RuntimeDefault',
  'docker/default': 'RuntimeDefault',
};

function containerOf(podSpec: Field, name: string): Field | undefined {
  const containers = [...podSpec.get('initContainers').items, ...podSpec.get('containers').items];
  return containers.find((container) => container.get('name').text === name);
}

/** The annotations that came before `seccompProfile` and `appArmorProfile` must agree with those fields. */
function profileFault(value: string, field: Field | undefined): string | undefined {
  const local = /^localhost\/(.+)/.exec(value)?.[1];
  const type = local === undefined ? PROFILE_TYPES[value] : 'Localhost';
  if (type === undefined) return 'This is no profile. Give runtime/default, unconfined, or localhost/ and a name.';
  const agrees = !field?.exists || (field.get('type').text === type && field.get('localhostProfile').text === local);
  return agrees ? undefined : `This contradicts the pod's ${field.path.at(-1)}. Remove the annotation.`;
}

function seccompFault(value: string, owner: Field | undefined): string | undefined {
  if (/^localhost\/(\/|(.*\/)?\.\.(\/|$))/.test(value)) return 'Give a relative path without ".." after localhost/.';
  return profileFault(value, owner?.get('securityContext', 'seccompProfile'));
}

function isJsonList(text: string): boolean {
  try {
    return Array.isArray(JSON.parse(text));
  } catch {
    return false;
  }
}

/** By the whole key, or by its part up to the slash. */
const POD_ANNOTATIONS = new Map<string, Check>([
  [
    'container.apparmor.security.beta.kubernetes.io/',
    (value, name, podSpec) => {
      const container = containerOf(podSpec, name);
      if (container)
        return profileFault(value || 'runtime/default', container.get('securityContext', 'appArmorProfile'));
      const names = podSpec.get('containers').items.map((one) => one.get('name').text);
      return `The pod has no container "${name}", so the API server refuses it. Its containers are: ${names.join(', ')}.`;
    },
  ],
  [
    'container.seccomp.security.alpha.kubernetes.io/',
    (value, name, spec) => seccompFault(value, containerOf(spec, name)),
  ],
  ['seccomp.security.alpha.kubernetes.io/pod', (value, _, podSpec) => seccompFault(value, podSpec)],
  ['kubernetes.io/config.mirror', () => 'Only the kubelet sets this, on static pods. Remove it.'],
  [
    'scheduler.alpha.kubernetes.io/tolerations',
    (value) => value !== '' && !isJsonList(value) && 'Remove this, and set tolerations.',
  ],
  [
    'controller.kubernetes.io/pod-deletion-cost',
    (value) =>
      value !== String(Number(value) | 0) && 'The API server refuses this cost. Give a whole number of 32 bits.',
  ],
]);

/** The API server sets these on a Job's pods. */
const JOB_LABEL = /^(batch\.kubernetes\.io\/)?(job-name|controller-uid)$/;

interface PodMetadata {
  readonly path: HamiPath;
  readonly podAnnotations: StringMap;
  readonly podLabels: StringMap;
}

/** `objects` are those of the pod's component, patched, since a patch may add the container that an annotation names. */
export function checkPodMetadata(report: HamiReport, pod: PodMetadata, objects: readonly ApiObject[]): void {
  const workloads = objects.filter(({ kind }) => ['Deployment', 'DaemonSet', 'Job'].includes(kind));
  for (const [key, value] of Object.entries(pod.podAnnotations)) {
    const slash = key.indexOf('/') + 1;
    const check = POD_ANNOTATIONS.get(key) ?? POD_ANNOTATIONS.get(key.slice(0, slash));
    const specs = check ? workloads.map((one) => new Resource(one.toJson()).get('spec', 'template', 'spec')) : [];
    const fault = specs.map((spec) => check?.(value, key.slice(slash), spec)).find(Boolean);
    if (fault) report.error(within(pod.path, 'podAnnotations', key), fault);
  }
  if (!workloads.some(({ kind }) => kind === 'Job')) return;
  for (const key of Object.keys(pod.podLabels).filter((label) => JOB_LABEL.test(label))) {
    report.error(within(pod.path, 'podLabels', key), "Kubernetes sets this label on a Job's pods. Use another key.");
  }
}

export function checkWorkloadAnnotations(report: HamiReport, annotations: StringMap): void {
  const key = 'deprecated.daemonset.template.generation';
  if (!/^[-+]?\d+$/.test(annotations[key] ?? '0'))
    report.error(['annotations', key], 'Kubernetes sets this. Remove it.');
}

export function checkServiceAnnotations(
  report: HamiReport,
  path: PropPath<HamiPath>,
  { type, annotations }: { readonly type: string; readonly annotations: StringMap },
): void {
  const refuse = (key: string, message: string): void => report.error(within(path, 'annotations', key), message);
  const RANGES = 'service.beta.kubernetes.io/load-balancer-source-ranges';
  const ranges = annotations[RANGES]?.trim();
  if (ranges !== undefined && type !== 'LoadBalancer') {
    refuse(RANGES, 'The API server takes this only on a LoadBalancer. Remove it, or change the type.');
  } else if (ranges && ranges.split(',').some((range) => !cidr.safeParse(range.trim()).success)) {
    refuse(RANGES, 'The API server refuses this. Give CIDRs, with commas between.');
  }
  const HINTS = 'service.kubernetes.io/topology-aware-hints';
  const [hints, mode] = [annotations[HINTS], annotations['service.kubernetes.io/topology-mode']];
  if (hints !== undefined && mode !== undefined && hints !== mode) {
    refuse(HINTS, 'This is the older name of topology-mode, and the two differ. Remove it.');
  }
}
