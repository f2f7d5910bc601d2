import { containerIn } from '../../checks/hami/components';
import type { Device } from '../../checks/hami/workloads/devices';
import { nameSome } from '../../checks/report/text';
import { kubectlOn } from '../../diff/commands';
import { hasCondition } from '../../diff/status';
import type { Field } from '../../manifest/field';
import { amountOf } from '../../manifest/quantity';
import type { Resource } from '../../manifest/resource';
import type { Workload } from '../../manifest/workload';
import { zeroCapacityFault } from '../nodes/capacity';
import { selectsNode, untoleratedTaint } from '../nodes/placement';
import { ascendChipsOf, hasRegistration } from '../nodes/registration';
import { nodesOf } from './nodes';
import { DevicePlugin, devicesOf, pluginsOf } from './plugins';
import { podsOf, probe } from './probe';
import { Check, count, failed, failedWith, notTried, passed, Verdict } from './report';
import { needConfig, needListed, Snapshot } from './snapshot';

/** Without a readiness probe, a container that keeps crashing counts as ready for the moment that it runs. */
const STEADY_AFTER_MS = 30_000;

/** What the kubelets offer of HAMi's resources, and the mock plugin that offers some of them. */
export function checkCapacity(snapshot: Snapshot): Promise<Check>[] {
  const mocks = [...snapshot.install.workloads].filter((workload) => containerIn(workload, 'mock-plugin'));
  const plugins = pluginsOf(snapshot);
  const probes =
    plugins.length > 0
      ? plugins.map((plugin) => () => offersResources(snapshot, plugin, mocks.length > 0))
      : [() => anyNodeOffersDevices(snapshot)];
  return [
    ...probes.map((run) => probe('node-capacity', run)),
    ...mocks.map((mock) => probe('mock-plugin', () => staysUp(snapshot, mock))),
  ];
}

async function offersResources(snapshot: Snapshot, plugin: DevicePlugin, hasMock: boolean): Promise<Verdict> {
  const { workload, vendor, deviceNoun } = plugin;
  const nodes = (await nodesOf(snapshot)).filter((node) => selectsNode(workload, node) && plugin.countOn(node) > 0);
  if (nodes.length === 0) return notTried(`No node has registered any ${deviceNoun}.`);
  needConfig(snapshot, snapshot.install.extender.workload);
  const devices = devicesOf(snapshot).filter((device) => device.vendor === vendor);
  if (devices.length === 0) return notTried(`The device config names no resource under ${vendor}.`);
  // A 0 of a chip that the node does not have is in no pod's way.
  const holds = ({ config }: Device, node: Resource): boolean =>
    vendor === 'nvidia' || ascendChipsOf(node).has(config.get('commonWord').text ?? '');
  const fault = devices
    .map((device) =>
      zeroCapacityFault(
        nodes.filter((node) => holds(device, node)),
        device,
        hasMock,
      ),
    )
    .find(Boolean);
  return fault
    ? failedWith(fault)
    : passed(`No resource of HAMi's is at 0 on ${count(nodes.length, `${deviceNoun} node`)}.`);
}

/** For an install whose devices come from a vendor's own plugin, or whose plugin was deleted. */
async function anyNodeOffersDevices(snapshot: Snapshot): Promise<Verdict> {
  const { extender } = snapshot.install;
  needListed(snapshot, 'DaemonSet');
  needConfig(snapshot, extender.workload);
  const devices = devicesOf(snapshot).filter(({ flag }) => !flag || extender.booleanFlag(flag));
  if (devices.length === 0) return notTried('The device config names no resource.');
  const names = devices.flatMap((device) => Object.values(device.names).filter((name) => name !== undefined));
  const offering = (await nodesOf(snapshot)).filter((node) =>
    names.some((name) => amountOf(node.get('status', 'allocatable', name).value)),
  );
  return offering.length > 0
    ? passed(`A plugin outside the install offers devices on ${nameSome(offering.map(({ name }) => name))}.`)
    : failed(
        "The install has no device plugin, and no node offers a resource of its device config, so no GPU pod can run. Apply the manifests with devicePlugin.enabled, or install the vendor's plugin.",
      );
}

async function staysUp(snapshot: Snapshot, mock: Workload): Promise<Verdict> {
  const pods = await podsOf(snapshot, mock);
  const crashing = pods.find((pod) => pod.get('status', 'containerStatuses').items.some(isCrashing));
  if (crashing) {
    const log = `kubectl logs --previous ${crashing.name} -n ${crashing.namespace}`;
    return failed(
      `The mock plugin is crashing on ${nodeNameOf(crashing)}, so it offers no memory or cores, and what it offered before falls to 0. ` +
        `Read \`${log}\`: up to 1.0.1 it cannot read the vnpus section of HAMi 2.9 and later. Or switch it off.`,
    );
  }
  const ready = new Set(pods.filter((pod) => hasCondition(pod, 'Ready')).map(nodeNameOf));
  const nodes = (await nodesOf(snapshot)).filter(
    (node) => hasRegistration(node) && selectsNode(mock, node) && !untoleratedTaint(mock, node),
  );
  const unserved = nodes.map(({ name }) => name).filter((name) => !ready.has(name));
  if (unserved.length > 0) {
    return failed(
      `No mock plugin is ready on ${nameSome(unserved)}. Run \`${kubectlOn('describe', mock.resource)}\`, and read its pod's events.`,
    );
  }
  return nodes.length > 0
    ? passed(`The mock plugin is ready on ${count(nodes.length, 'GPU node')}.`)
    : notTried('The mock plugin runs on no node that has registered a device.');
}

function nodeNameOf(pod: Resource): string | undefined {
  return pod.get('spec', 'nodeName').text;
}

function isCrashing(status: Field): boolean {
  const [state, last] = [status.get('state'), status.get('lastState', 'terminated')];
  if (state.get('waiting', 'reason').text === 'CrashLoopBackOff' || state.get('terminated', 'exitCode').number)
    return true;
  const upFor = Date.now() - Date.parse(state.get('running', 'startedAt').text ?? '');
  return Boolean(last.get('exitCode').number) && upFor < STEADY_AFTER_MS;
}
