import { mountedAt } from '../../../manifest/volumes';
import { Component, componentOf, containersOf, HAMI_PROGRAMS } from '../../hami/components';
import { KNOWN_MINORS, versionOf } from '../../hami/version';
import type { Rule } from '../../rule';

const NEEDED = new Map<Component | undefined, readonly string[]>([
  ['extender', ['POD_NAME', 'POD_NAMESPACE']],
  ['plugin', ['NODE_NAME', 'HOOK_PATH']],
  ['monitor', ['NODE_NAME', 'HOOK_PATH']],
  ['mock-plugin', ['NODE_NAME']],
  ['ascend-plugin', ['NODE_NAME']],
]);
const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount/token';

export const podEnvironment: Rule = {
  id: 'pod-environment',
  topic: 'HAMi',
  summary: 'A HAMi container lacks a variable or the token that it needs',
  why: 'Without POD_NAME the extender never labels itself as leader, and without NODE_NAME an agent cannot find its Node.',
  severities: { error: 'always' },
  fix: 'Set the variable; names come from the downward API. Leave the service account token mounted.',
  *check(index) {
    for (const container of containersOf(index, ...HAMI_PROGRAMS)) {
      const { workload } = container;
      const component = componentOf(container);
      const isOld = !/^(mock|ascend)-/.test(component ?? '') && versionOf(container).minor < KNOWN_MINORS.oldest;
      const lacking = (NEEDED.get(component) ?? []).filter(
        (name) => (container.env(name) ?? { value: '' }).value === '',
      );
      if (lacking.length > 0 && !container.hasEnvFrom && !container.flag('node_name') && !isOld) {
        yield {
          severity: 'error',
          at: container.field.get('env'),
          message: `The ${component} needs ${lacking.join(' and ')}, which container ${container.name} does not set.`,
        };
      }
      const account = index.find('ServiceAccount', workload.account.name, workload.namespace);
      const at = [workload.spec, account?.root]
        .map((holder) => holder?.get('automountServiceAccountToken'))
        .find((field) => field?.exists);
      if (at?.value === false && !mountedAt(container, TOKEN_PATH) && !container.env('KUBECONFIG')) {
        yield {
          severity: 'error',
          at,
          message: `The ${component} calls the API server, but ${at.owner} turns the mounting of its token off.`,
        };
      }
    }
  },
};
