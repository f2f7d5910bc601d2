import * as k8s from '../../../imports/k8s';
import { addPolicy, Policy } from '../../policies/admission-policy';
import { text } from '../../policies/cel';
import type { LabelSelector } from '../../settings/kubernetes-types';
import { Objects, unlessEmpty } from '../common/objects';
import { amountChecks } from './amounts';
import { CONTAINER_VARIABLES } from './containers';
import { environmentChecks } from './environment';
import { metadataPolicy } from './metadata';
import { mountChecks } from './mounts';
import type { Installation } from './needs';
import type { Tenants } from './resolve';
import { routingChecks, routingVariables } from './routing';

export function addTenants(objects: Objects<Installation>, tenants: Tenants): void {
  const { installation } = objects;
  const { names, namespace } = installation;
  const { matchLabels = {}, matchExpressions = [] } = tenants.namespaceSelector;
  // HAMi's own pods opt out of the webhook, and its plugin sees every card.
  const namespaceSelector: LabelSelector = {
    matchLabels: unlessEmpty(matchLabels),
    matchExpressions: [
      ...matchExpressions,
      { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: [namespace] },
    ],
  };
  const props = { name: `${names.prefix}-tenant`, mode: tenants.mode, labels: objects.labels };
  for (const policy of [podsPolicy(installation, tenants), metadataPolicy(installation, tenants)]) {
    addPolicy(objects.scope, props, { ...policy, namespaceSelector });
  }

  for (const [tenant, amounts] of Object.entries(tenants.quotas)) {
    const hard = Object.entries(amounts).map(([key, amount]) => [key, k8s.Quantity.fromString(String(amount))]);
    if (hard.length === 0) continue;
    const metadata = { name: `${names.prefix}-${tenant}`, namespace: tenant };
    objects.add(k8s.KubeResourceQuota, metadata, { spec: { hard: Object.fromEntries(hard) } });
  }
}

/** All that it checks is fixed once a pod exists, so pods that were there before can still be updated. */
function podsPolicy(installation: Installation, tenants: Tenants): Policy {
  return {
    suffix: 'pods',
    requests: [
      { groups: [''], resources: ['pods'], operations: ['CREATE'] },
      { groups: [''], resources: ['pods/ephemeralcontainers'], operations: ['UPDATE'] },
    ],
    // Not the user, who is most often a controller.
    who: text`A pod in ${'request.namespace'}`,
    variables: { ...CONTAINER_VARIABLES, ...routingVariables(installation, tenants) },
    checks: [
      ...routingChecks(installation),
      ...amountChecks(installation, tenants),
      ...environmentChecks(installation, tenants),
      ...mountChecks(installation, tenants),
    ],
  };
}
