import * as z from 'zod/mini';
import { affinity, Refuse, rules, toleration } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { isRecord } from '../../util/data';
import type { Path } from '../../util/path';
import { driverName, serviceAccount } from '../schemas';
import { ServiceAccountName } from '../types';
import { checkDriver, driverFields, DriverProps } from './confine-plugin';
import { containerFields, extraContainer, image, initContainer, path, servingFields } from './container-schema';
import { MAIN_CONTAINER, pluginDirectories, PluginPod } from './plugin-pod';
import { DraDeviceClass, DraPluginContainer } from './plugin-props';

/** DraKubeletPluginProps once they are checked. */
export interface PluginProps extends DriverProps, PluginPod {
  readonly namespace: string;
  readonly serviceAccount?: ServiceAccountName;
  readonly deviceClass?: boolean | DraDeviceClass | readonly DraDeviceClass[];
}

const deviceClass = is.object<DraDeviceClass>({
  name: is.objectName,
  driverName,
  selectors: z.array(is.text((cel) => /\S/.test(cel) && cel.length <= 10_240, 'a CEL expression of at most 10 KiB')),
});

export const pluginProps = rules(
  is.object<PluginProps>(
    {
      ...driverFields,
      ...containerFields,
      ...servingFields,
      name: is.dnsLabel,
      namespace: is.dnsLabel,
      image,
      serviceAccount,
      deviceClass: z.union(
        [is.boolean, deviceClass, z.array(deviceClass)],
        'true, { name, selectors } or a list of those',
      ),
      initContainers: z.array(initContainer),
      extraContainers: z.array(extraContainer),
      kubeletRoot: path,
      cdiRoot: path,
      nodeSelector: is.labels,
      affinity,
      tolerations: z.array(toleration),
      priorityClassName: is.objectName,
      imagePullSecrets: z.array(is.objectName),
    },
    ['name', 'kubeVersion', 'driverName', 'namespace', 'image'],
  ),
  checkDriver,
  checkIdentity,
  checkDeviceClasses,
  checkContainers,
);

export function selectorOf({ name }: PluginProps): Record<string, string> {
  return { 'app.kubernetes.io/name': name, 'app.kubernetes.io/component': 'kubelet-plugin' };
}

/** The classes with their defaults. `true` stands for one class for each driver. */
export function deviceClassesOf({ deviceClass, driverName: drivers }: PluginProps): Required<DraDeviceClass>[] {
  const given: DraDeviceClass[] =
    deviceClass === true ? drivers.map((driverName) => ({ driverName })) : [deviceClass || []].flat();
  const onlyDriver = (drivers.length === 1 && drivers[0]) || '';
  return given.map(({ driverName = onlyDriver, name = driverName, selectors = [] }) => ({
    driverName,
    name,
    selectors,
  }));
}

function checkIdentity(props: PluginProps, refuse: Refuse): void {
  if (props.serviceAccount && props.serviceAccount.namespace !== props.namespace) {
    const message = `A pod can use only a ServiceAccount of its own namespace. Give one in "${props.namespace}".`;
    refuse(['serviceAccount', 'namespace'], message);
  }
  for (const [key, value] of Object.entries(selectorOf(props))) {
    if ((props.labels?.[key] ?? value) !== value) {
      refuse(['labels', key], `This label selects the pods, and must be "${value}". Remove it.`);
    }
  }
}

function checkDeviceClasses(props: PluginProps, refuse: Refuse): void {
  deviceClassesOf(props).forEach(({ name, driverName }, index, all) => {
    const at = isRecord(props.deviceClass) ? ['deviceClass'] : ['deviceClass', index];
    if (!props.driverName.includes(driverName)) {
      refuse([...at, 'driverName'], `The class needs a driver of this plugin. Give ${props.driverName.join(' or ')}.`);
    } else if (all.findIndex((other) => other.name === name) < index) {
      refuse([...at, 'name'], `Another class is called ${name}. Give each its own name.`);
    }
  });
}

function checkContainers(props: PluginProps, refuse: Refuse): void {
  const placed = (list: 'initContainers' | 'extraContainers'): [Path, DraPluginContainer][] =>
    (props[list] ?? []).map((container, index) => [[list, index], container]);
  const main: [Path, DraPluginContainer] = [[], { ...props, name: MAIN_CONTAINER }];
  // The containers of a pod share one set of names, and one network.
  const taken = new Set<string>();
  const take = (at: Path, what: string): void => {
    if (taken.has(what)) refuse(at, `The pod already has ${what}. Give another.`);
    taken.add(what);
  };
  for (const [at, container] of [main, ...placed('initContainers'), ...placed('extraContainers')]) {
    take([...at, 'name'], `a container called ${container.name}`);
    container.ports?.forEach(({ containerPort, protocol = 'TCP', name }, index) => {
      take([...at, 'ports', index, 'containerPort'], `the ${protocol} port ${containerPort}`);
      if (name) take([...at, 'ports', index, 'name'], `a port called ${name}`);
    });
    const refuseInside: Refuse = (inner, message) => refuse([...at, ...inner], message);
    checkMounts(container, Object.values(pluginDirectories(props)), refuseInside);
    checkProbePorts(container, refuseInside);
  }
}

function checkMounts(container: DraPluginContainer, ownDirectories: readonly string[], refuse: Refuse): void {
  const checkPropagation = (at: Path, propagation: string | undefined): void => {
    if (propagation !== 'Bidirectional' || container.privileged) return;
    refuse(at, 'Only a privileged container can propagate mounts to the node. Set privileged, or use HostToContainer.');
  };
  checkPropagation(['pluginMountPropagation'], container.pluginMountPropagation);
  const mounted = new Set(ownDirectories);
  container.hostPaths?.forEach(({ path, mountPath = path, mountPropagation }, index) => {
    if (mounted.has(mountPath)) {
      refuse(['hostPaths', index], `This mounts ${mountPath} a second time. Remove it, or give another mountPath.`);
    }
    mounted.add(mountPath);
    checkPropagation(['hostPaths', index, 'mountPropagation'], mountPropagation);
  });
}

/** The API server accepts an unknown port name, and the probe then never works. */
function checkProbePorts(container: DraPluginContainer, refuse: Refuse): void {
  for (const kind of ['startupProbe', 'livenessProbe', 'readinessProbe'] as const) {
    const port = (container[kind]?.httpGet ?? container[kind]?.tcpSocket)?.port;
    if (typeof port === 'string' && !container.ports?.some(({ name }) => name === port)) {
      refuse([kind], `The container has no port called ${port}. Add it to ports, or give a number.`);
    }
  }
}
