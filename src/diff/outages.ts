import type { CheckIndex } from '../checks/check-index';
import { extenderBehind } from '../checks/hami/calls';
import { servedCertificate } from '../checks/hami/certificate';
import { Install, installsOf } from '../checks/hami/installs';
import { ROLE_LABEL } from '../checks/hami/labels';
import { electionOf } from '../checks/hami/lease';
import { supplyOf } from '../checks/links/supplies';
import { indexObjects } from '../checks/rules/index';
import type { Field } from '../manifest/field';
import { formatRef, isSameObject, Resource } from '../manifest/resource';
import { kubectlOn } from './commands';
import type { Outage, Restart } from './report';
import { hamiWebhooksOf, whileUnanswered } from './webhook';

const PLAN_FOR_IT = 'Apply when few pods are being created. Running pods are not affected, and controllers try again.';

/** HAMi's webhook configurations that the apply leaves in place, although the manifests no longer hold them. */
export function webhooksLeftBehind(after: CheckIndex, leftOver: readonly Resource[]): Outage[] {
  const remaining = indexObjects([...leftOver, ...after.resources].map(({ root }) => root.value));
  return [...hamiWebhooksOf(remaining)]
    .filter(([configuration]) => leftOver.some((each) => isSameObject(each, configuration)))
    .map(([configuration, calls]) => {
      const isAnswered = calls.every((call) => extenderBehind(call)?.flag('cert_file')?.value);
      const from = isAnswered ? 'Once the scheduler that it calls is gone' : 'Nothing answers it after the apply, so';
      return {
        id: 'webhook-left-behind',
        when: 'after-apply',
        object: configuration.ref,
        message: `An apply leaves ${configuration} behind. ${from}${isAnswered ? ',' : ''} ${whileUnanswered(calls)}.`,
        remedy: `Run \`${kubectlOn('delete', configuration)}\` ${isAnswered ? 'before you delete anything else' : 'before you apply'}, unless your tool prunes it.`,
      };
    });
}

/** The time during an apply in which no pod can answer the webhook. */
export function gapsOf(before: CheckIndex, after: CheckIndex, restarts: readonly Restart[]): Outage[] {
  return installsOf(after).flatMap((next) => {
    const scheduler = next.extender.workload.resource;
    const old = installsOf(before).find(({ extender }) => isSameObject(extender.workload.resource, scheduler));
    if (!old || old.webhooks.length === 0 || next.webhooks.length === 0) return [];
    const isReplaced = restarts.some(({ object, when }) => when === 'on-apply' && isSameObject(object, scheduler));
    const longestGap = isReplaced ? [...rolloutGap(after, next), ...abruptExit(old, next)].slice(0, 1) : [];
    return [...longestGap, ...certificateGap([before, old], [after, next])];
  });
}

function rolloutGap(index: CheckIndex, install: Install): Outage[] {
  const { extender, webhooks } = install;
  const { resource, hasHostNetwork } = extender.workload;
  if (!stopsAllPodsFirst(resource.get('spec'))) return leaderGap(install);
  const [cause, wayRound] = hasHostNetwork
    ? ['two pods cannot share a port of the host network', 'run two replicas on different nodes']
    : electionOf(index, extender)?.isOn
      ? ['its strategy says so', 'remove scheduler.strategy']
      : ['without leader election both would hand out GPUs', 'switch on leader election'];
  return [
    {
      id: 'rollout-gap',
      when: 'during-apply',
      object: resource.ref,
      message: `${resource} stops its old pod before the new one starts, because ${cause}. Until the new pod is ready, ${whileUnanswered(webhooks)}.`,
      remedy: `${PLAN_FOR_IT} To have no gap, ${wayRound}.`,
    },
  ];
}

/** The new leader gets its label only after the old one has gone. */
function leaderGap({ extender, webhooks }: Install): Outage[] {
  const service = webhooks.find((call) => call.service?.get('spec', 'selector', ROLE_LABEL).text === 'leader')?.service;
  if (!service) return [];
  const { resource } = extender.workload;
  return [
    {
      id: 'rollout-gap',
      when: 'during-apply',
      object: resource.ref,
      message: `${resource} gets a new leader, and ${service} selects only the leader. While the Lease changes hands, ${whileUnanswered(webhooks)}.`,
      remedy: `${PLAN_FOR_IT} To have no gap, let it select every replica: with NUMA refit, point devicePlugin.numaRefit.schedulerEndpoint at the leader's own Service.`,
    },
  ];
}

/** The new manifests cannot give a running pod the hook that keeps it answering. */
function abruptExit({ extender }: Install, { webhooks }: Install): Outage[] {
  if (extender.field.get('lifecycle', 'preStop').exists) return [];
  const { resource } = extender.workload;
  return [
    {
      id: 'rollout-gap',
      when: 'during-apply',
      object: resource.ref,
      message: `The old pod of ${resource} has no preStop hook, so it exits before kube-proxy has dropped it. For up to a second or so, ${whileUnanswered(webhooks)}.`,
      remedy: `${PLAN_FOR_IT} To have no gap, follow "From a pod without the preStop hook" in docs/operations.md.`,
    },
  ];
}

/** Rounds as the Deployment controller does. */
function stopsAllPodsFirst(spec: Field): boolean {
  const replicas = spec.get('replicas').number ?? 1;
  if (replicas === 0) return false;
  if (spec.get('strategy', 'type').text === 'Recreate') return true;
  const pods = (key: string): number => {
    const bound = spec.get('strategy', 'rollingUpdate', key).numberOrText ?? '25%';
    return typeof bound === 'number' ? bound : (replicas * parseInt(bound)) / 100;
  };
  const [surge, unavailable] = [Math.ceil(pods('maxSurge')), Math.floor(pods('maxUnavailable'))];
  return Math.max(unavailable, surge === 0 ? 1 : 0) >= replicas;
}

type Version = readonly [CheckIndex, Install];

/** The caBundle and the certificate that the pods serve cannot change at the same moment. */
function certificateGap(...versions: [before: Version, after: Version]): Outage[] {
  const [old, next] = versions.map(([index, { extender }]) => {
    const secret = servedCertificate(index, extender)?.secret;
    return (
      secret && `${formatRef(secret)}${supplyOf(index, secret)?.maker === 'cert-manager' ? ' (cert-manager)' : ''}`
    );
  });
  // cert-manager's Secret outlives its Certificate, so the certificate stays when only that goes.
  if (!old || !next || old === next || old === `${next} (cert-manager)`) return [];
  const [, [, { extender, webhooks }]] = versions;
  return [
    {
      id: 'certificate-gap',
      when: 'during-apply',
      object: extender.workload.resource.ref,
      message: `The webhook's certificate moves from ${old} to ${next}. Until the caBundle and the scheduler's pods both have the new one, ${whileUnanswered(webhooks)}.`,
      remedy: PLAN_FOR_IT,
    },
  ];
}
