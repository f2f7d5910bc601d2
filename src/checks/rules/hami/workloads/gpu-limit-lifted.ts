import { isGoTrue, Setting } from '../../../../manifest/container';
import type { ObjectIndex } from '../../../../manifest/object-index';
import type { Container } from '../../../../manifest/workload';
import { ApplicationPod, applicationPodsOf, describeContainer, isPrivileged } from '../../../hami/workloads/pods';
import { DeviceRequest, getsDevice } from '../../../hami/workloads/requests';
import type { Rule } from '../../../rule';

/** The device plugin sets these from the booking, and a container's own value wins. */
const LIMIT_VARIABLE = /^CUDA_DEVICE_((MEMORY|SM)_LIMIT(_\d+)?|MEMORY_SHARED_CACHE)$/;

/** The variable by which each vendor's container runtime picks devices. */
const VISIBLE_DEVICES = new Map([
  ['NVIDIA_VISIBLE_DEVICES', 'nvidia'],
  ['ASCEND_VISIBLE_DEVICES', 'vnpus'],
]);

export const gpuLimitLifted: Rule = {
  id: 'gpu-limit-lifted',
  topic: 'Workloads',
  summary: "A container's own variables lift its limit, or pick its devices",
  why: 'The scheduler books what was requested, but the container runs with its own values. It can then use up the memory of its neighbours on the card.',
  severities: { warning: 'always' },
  fix: 'Remove the variable, and ask for what the container needs under `resources.limits`.',
  *check(index, target) {
    for (const pod of applicationPodsOf(index, target)) {
      for (const container of pod.workload.containers) {
        for (const [name, setting] of variablesOf(index, container)) {
          const effect = limitEffect(pod, container, name, setting) ?? visibilityEffect(pod, container, name, setting);
          const variable = setting.value === undefined ? name : `${name}=${setting.value}`;
          const message = `${describeContainer(container)} sets ${variable}, which ${effect}.`;
          if (effect) yield { severity: 'warning', at: setting.at, message };
        }
      }
    }
  },
};

/** Its `env`, over whatever `envFrom` takes from ConfigMaps and Secrets among the objects. */
function variablesOf(index: ObjectIndex, container: Container): Map<string, Setting> {
  const variables = new Map<string, Setting>();
  const { namespace } = container.workload;
  for (const at of container.field.get('envFrom').items) {
    const prefix = at.get('prefix').text ?? '';
    const configMap = index.find('ConfigMap', at.get('configMapRef', 'name').text, namespace);
    const secret = index.find('Secret', at.get('secretRef', 'name').text, namespace);
    for (const [key, value] of configMap?.get('data').textMap ?? []) variables.set(prefix + key, { value, at });
    for (const key of ['data', 'stringData'].flatMap((map) => secret?.get(map).keys ?? [])) {
      variables.set(prefix + key, { at });
    }
  }
  for (const name of container.field.get('env').items.flatMap((entry) => entry.get('name').text ?? [])) {
    const setting = container.env(name);
    if (setting) variables.set(name, setting);
  }
  return variables;
}

function requestFor({ requests }: ApplicationPod, container: Container, vendor: string): DeviceRequest | undefined {
  return requests.find((each) => each.container === container && each.device.vendor === vendor && getsDevice(each));
}

function limitEffect(pod: ApplicationPod, container: Container, name: string, { value }: Setting): string | undefined {
  const request = requestFor(pod, container, 'nvidia');
  if (!request) return undefined;
  const { device, memory, percentage, cores } = request;
  const isPart = (percent = 0): boolean => percent > 0 && percent < 100;
  const limitsCores = isPart(cores?.amount ?? device.config.get('defaultCores').number);
  const limitsMemory =
    !!memory?.amount || (percentage?.amount ? isPart(percentage.amount) : !!device.config.get('defaultMemory').number);
  if (!limitsCores && !limitsMemory) return undefined;
  if (LIMIT_VARIABLE.test(name)) return 'can replace the limit that HAMi sets from its request';
  // The plugin looks for it in the pod's own spec, so envFrom has no effect here.
  if (name === 'CUDA_DISABLE_CONTROL' && isGoTrue(container.env(name)?.value)) {
    return 'switches its limit off on a card that it shares';
  }
  // The webhook appends any other policy of the install's, and the last entry wins.
  const isInstallsPolicy = (device.config.get('gpuCorePolicy').text ?? 'default') !== 'default' && !pod.route.miss;
  const disablesCores = name === 'GPU_CORE_UTILIZATION_POLICY' && value?.toLowerCase() === 'disable';
  return disablesCores && limitsCores && !isInstallsPolicy ? 'switches its core limit off' : undefined;
}

function visibilityEffect(
  pod: ApplicationPod,
  container: Container,
  name: string,
  { value }: Setting,
): string | undefined {
  const vendor = VISIBLE_DEVICES.get(name);
  const device = pod.platform.devices.find((each) => each.vendor === vendor);
  if (!vendor || !device) return undefined;
  const showsNone = value !== undefined && ['', 'none', 'void'].includes(value);
  // Volcano passes Ascend's devices through the downward API, so a value that is not known proves nothing.
  if (showsNone || (value === undefined && vendor !== 'nvidia')) return undefined;
  if (requestFor(pod, container, vendor)) return 'replaces the devices that HAMi booked for it';
  // Exporters and other node agents need to see every card, and a privileged container does anyway.
  const { workload, platform, route } = pod;
  const isAgent =
    workload.isDaemonSet ||
    workload.resource.get('metadata', 'ownerReferences').items.some((owner) => owner.get('kind').text === 'DaemonSet');
  const overwrites = [device.config, platform.config?.get(vendor)].some((each) => each?.get('overwriteEnv').isTrue);
  const isHidden = overwrites && !route.miss;
  return isAgent || isPrivileged(container) || isHidden ? undefined : 'shows it devices that it does not ask HAMi for';
}
