import type { Setting } from '../../../manifest/container';
import { cleanPath, hostPathOf } from '../../../manifest/volumes';
import type { Container } from '../../../manifest/workload';
import { componentOf, containerIn, containersOf, libraryCopyTarget } from '../../hami/components';
import type { Problem, Rule } from '../../rule';

const PLUGIN_SOCKETS = '/var/lib/kubelet/device-plugins';

export const hostPaths: Rule = {
  id: 'host-paths',
  topic: 'HAMi',
  summary: "The plugin's and the monitor's host paths disagree",
  why:
    'The plugin tells the kubelet to mount $HOOK_PATH/vgpu from the node into GPU containers, so that path must be the same on the node and in the plugin. ' +
    'Otherwise the library that enforces limits is not there.',
  severities: { error: 'always' },
  fix: 'Derive HOOK_PATH, the postStart directory and both host paths from one root.',
  *check(index) {
    for (const plugin of containersOf(index, 'plugin', 'mock-plugin', 'ascend-plugin')) {
      const sockets = cleanPath(plugin.flag('kubelet-socket')?.value ?? `${PLUGIN_SOCKETS}/kubelet.sock`, '..');
      if (!hostPathOf(plugin, sockets)) {
        const message = `Container ${plugin.name} registers with the kubelet in ${sockets}, but no host path is mounted there.`;
        yield {
          severity: 'error',
          at: plugin.field.get('volumeMounts'),
          message,
          remedy: "Mount the kubelet's device-plugins directory there.",
        };
      }
      const hook = plugin.env('HOOK_PATH');
      if (hook?.value && componentOf(plugin) === 'plugin')
        yield* libraryFaults(plugin, hook, cleanPath(hook.value, 'vgpu'));
    }
  },
};

function* libraryFaults(plugin: Container, hook: Setting, library: string): Iterable<Problem> {
  const fault = { severity: 'error', related: hook.at } as const;
  const lead = `With HOOK_PATH=${hook.value}, GPU containers get ${library} from the node`;
  const onNode = hostPathOf(plugin, library);
  if (onNode?.path !== library) {
    yield {
      ...fault,
      at: onNode?.at ?? plugin.field.get('volumeMounts'),
      message: `${lead}, but the plugin has ${onNode?.path ?? 'no host path'} mounted there.`,
    };
  }
  const copied = libraryCopyTarget(plugin);
  if (copied !== undefined && !copied.includes('$') && cleanPath(copied) !== library) {
    yield {
      ...fault,
      at: plugin.field.get('lifecycle', 'postStart', 'exec', 'command'),
      message: `${lead}, but postStart copies the library to ${copied}.`,
    };
  }
  const cacheOf = (container: Container, fallback: string): string =>
    cleanPath(container.env('HAMI_VGPU_CACHE_ROOT')?.value || fallback);
  const cache = cacheOf(plugin, `${library}/containers`);
  const monitor = containerIn(plugin.workload, 'monitor');
  const monitorHook = monitor?.env('HOOK_PATH')?.value;
  if (!monitor || !monitorHook) return;
  const watched = cacheOf(monitor, `${monitorHook}/containers`);
  const seen = hostPathOf(monitor, watched);
  if (seen?.path !== cache) {
    const message = `GPU containers report their usage in ${cache} on the node, but the monitor reads ${watched}, where it has ${seen?.path ?? 'no host path'} mounted.`;
    yield { ...fault, at: seen?.at ?? monitor.field.get('volumeMounts'), message };
  }
}
