import type { Setting } from '../../manifest/container';
import type { ObjectIndex } from '../../manifest/object-index';
import type { Container } from '../../manifest/workload';
import { componentOf } from './components';
import { configOf, configPath } from './configs';

export interface Election {
  readonly isOn: boolean;
  readonly switchedAt: Setting['at'];
  readonly name: Setting;
  readonly namespace: Setting;
}

/** The Lease that an extender watches, or that a kube-scheduler takes. Nothing if its config cannot be read. */
export function electionOf(index: ObjectIndex, container: Container): Election | undefined {
  const isExtender = componentOf(container) === 'extender';
  const config = isExtender ? undefined : configOf(index, container)?.get('leaderElection');
  if (!isExtender && !config && configPath(container)) return undefined;
  // kube-scheduler's flags beat its config file.
  const setting = (flag: string, key: string, fallback: string): Setting =>
    container.flag(flag) ?? {
      value: config?.get(key).text ?? (isExtender ? '' : fallback),
      at: config?.get(key) ?? container.commandField,
    };
  return {
    isOn: container.booleanFlag('leader-elect') ?? (!isExtender && config?.get('leaderElect').value !== false),
    switchedAt: setting('leader-elect', 'leaderElect', '').at,
    name: setting('leader-elect-resource-name', 'resourceName', 'kube-scheduler'),
    namespace: setting('leader-elect-resource-namespace', 'resourceNamespace', 'kube-system'),
  };
}

export function formatLease({ name, namespace }: Election): string {
  return `${namespace.value || '(no namespace)'}/${name.value || '(no name)'}`;
}
