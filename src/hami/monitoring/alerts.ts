import type { AlertName, AlertThresholdsProps } from './props';
import { CARD, CONTAINER_ON_CARD, equals, Jobs, once, select } from './promql';

/** All that the alerts know of an install. */
export interface AlertFacts {
  readonly namespace: string;
  readonly jobs: Jobs;
  readonly deployment: string;
  readonly thresholds: Required<AlertThresholdsProps>;
  /** Absent without leader election. */
  readonly lease?: string;
  readonly exportsLeader: boolean;
  /** The name of the webhook's entry for accelerator pods. */
  readonly webhook?: string;
  /** The memory resources whose unit is more than 1 MiB. Absent if HAMi does not export quotas' limits. */
  readonly quotaUnits?: ReadonlyMap<string, number>;
  /** Absent for certgen's, which lasts 100 years. */
  readonly certificate?: { readonly kind: 'Certificate' | 'Secret'; readonly name: string };
}

export interface Alert {
  readonly expr: string;
  readonly for: string;
  readonly severity: 'critical' | 'warning';
  readonly summary: string;
  readonly description: string;
  /** The first steps. docs/monitoring.md has the rest. */
  readonly runbook: string;
}

const VALUE_AS_PERCENT = '{{ $value | humanizePercentage }}';
/** kube-scheduler renews its Lease every 2 s. This leaves room for a slow scrape of kube-state-metrics. */
const STALE_LEASE_SECONDS = 180;

function schedulerUp({ jobs, namespace }: AlertFacts): string {
  return `${select('up', equals('job', jobs.scheduler), equals('namespace', namespace))} == 1`;
}

function ofScheduler({ jobs }: AlertFacts, metric: string, ...matchers: string[]): string {
  return select(metric, equals('job', jobs.scheduler), ...matchers);
}

function noLeader(facts: AlertFacts): Alert {
  const { namespace, deployment, lease, exportsLeader } = facts;
  const renewed = lease && select('kube_lease_renew_time', equals('lease', lease), equals('namespace', namespace));
  const signs = [
    `absent(${schedulerUp(facts)})`,
    ...(exportsLeader ? [`max(${ofScheduler(facts, 'hami_scheduler_is_leader')}) == 0`] : []),
    // A pod keeps the leader's label until another one leads, so it may still answer without the Lease.
    ...(renewed ? [`time() - max(${renewed}) > ${STALE_LEASE_SECONDS}`] : []),
  ];
  return {
    expr: signs.join('\nor\n'),
    for: '5m',
    severity: 'critical',
    summary: "HAMi's scheduler has no leader.",
    description: `No replica of ${namespace}/${deployment} leads, so new GPU pods are not scheduled. Running pods are not affected.`,
    runbook: `Run cdk8s-hami verify, then read the logs of both containers: kubectl -n ${namespace} logs deploy/${deployment} --all-containers.`,
  };
}

function webhookRejecting({ webhook, namespace, deployment }: AlertFacts): Alert | undefined {
  if (webhook === undefined) return undefined;
  const name = equals('name', webhook);
  // A pod that the webhook denies for its own faults has the type no_error, and is no reason to wake anyone.
  const failedClosed = select('apiserver_admission_webhook_rejection_count', name, 'error_type!="no_error"');
  const failedOpen = select('apiserver_admission_webhook_fail_open_count', name);
  return {
    expr: [failedClosed, failedOpen].map((calls) => `sum(increase(${calls}[5m])) > 0`).join('\nor\n'),
    // Longer than the window, so that the few seconds of an upgrade never fire it.
    for: '10m',
    severity: 'critical',
    summary: "The API server cannot call HAMi's webhook.",
    description: `Calls to ${webhook} keep failing, so new GPU pods are rejected, or are admitted without HAMi and then fail.`,
    runbook: `Run cdk8s-hami verify. Look for a Ready pod of ${namespace}/${deployment}, a caBundle that fits its certificate, and a firewall or NetworkPolicy in between.`,
  };
}

function pluginTargets({ namespace }: AlertFacts, job: string, ...matchers: string[]): string {
  return select('up', equals('job', job), equals('namespace', namespace), ...matchers);
}

function pluginDown(facts: AlertFacts): Alert | undefined {
  const { plugin } = facts.jobs;
  if (plugin === undefined) return undefined;
  // The target is the monitor, which still answers while the plugin beside it crashes. The pod is then not Ready.
  const healthy = `${pluginTargets(facts, plugin, 'pod_ready!="false"')} == 1`;
  return {
    expr: `count by (node) (${pluginTargets(facts, plugin)})\nunless on (node)\n${healthy}`,
    for: '10m',
    severity: 'critical',
    summary: "HAMi's device plugin is down on a node.",
    description:
      "The plugin's pod on {{ $labels.node }} is not Ready or does not answer, so new GPU pods cannot start there.",
    runbook: `Find the pod with kubectl -n ${facts.namespace} get pods --field-selector spec.nodeName={{ $labels.node }}, and read its logs. Run nvidia-smi on the node.`,
  };
}

function cardsGone(facts: AlertFacts): Alert {
  const { plugin } = facts.jobs;
  const cards = `count by (node) (${once(CARD, ofScheduler(facts, 'hami_gpu_memory_limit_bytes'))})`;
  const signs = [
    `max_over_time(${cards}[1h:1m]) > ${cards}`,
    // A node that was removed has no plugin either, so scaling down is quiet.
    ...(plugin ? [`count by (node) (${pluginTargets(facts, plugin)} == 1) unless ${cards}`] : []),
  ];
  return {
    // Without a scheduler every node would seem to have lost its cards.
    expr: `(\n${signs.join('\nor\n')}\n)\nand on ()\n(${schedulerUp(facts)})`,
    for: '10m',
    severity: 'critical',
    summary: 'A node has lost cards.',
    description: "HAMi's scheduler knows no cards of {{ $labels.node }}, or fewer than in the last hour.",
    runbook:
      "Compare nvidia-smi on the node with its annotation hami.io/node-nvidia-register, and look for Xid errors in its kernel log. Check the plugin's logs and scheduler.nodeLabelSelector.",
  };
}

function memoryBooked(facts: AlertFacts): Alert {
  const total = (metric: string): string => `sum by (device_type) (${once(CARD, ofScheduler(facts, metric))})`;
  return {
    // By model and not by card, since binpack fills single cards on purpose.
    expr: `${total('hami_gpu_memory_allocated_bytes')}\n/\n${total('hami_gpu_memory_limit_bytes')}\n>= ${facts.thresholds.memoryBookedPercent / 100}`,
    for: '30m',
    severity: 'warning',
    summary: 'GPU memory is nearly all booked.',
    description: `${VALUE_AS_PERCENT} of the memory of all {{ $labels.device_type }} cards is booked, so new pods may stay Pending.`,
    runbook:
      'Look for pods that book much more than they use, and for pods that name no memory and so take a whole card. Otherwise add cards.',
  };
}

function quotaUsed(facts: AlertFacts): Alert | undefined {
  const { quotaUnits, thresholds } = facts;
  if (quotaUnits === undefined) return undefined;
  const quota = (metric: string, ...matchers: string[]): string =>
    once('namespace, quota_name', ofScheduler(facts, metric, ...matchers));
  // HAMi exports use in MiB, but the limit as it is written.
  const scaled = [...quotaUnits].map(
    ([name, unit]) => `${quota('hami_resource_quota_limit', equals('quota_name', name))} * ${unit}`,
  );
  const limits = [...scaled, quota('hami_resource_quota_limit')].join('\nor\n');
  return {
    expr: `${quota('hami_resource_quota_used')}\n/\n((\n${limits}\n) > 0)\n>= ${thresholds.quotaUsedPercent / 100}`,
    for: '15m',
    severity: 'warning',
    summary: 'A GPU quota is nearly used.',
    description: `{{ $labels.namespace }} has booked ${VALUE_AS_PERCENT} of its quota of {{ $labels.quota_name }}. Pods beyond it are denied or stay Pending.`,
    runbook:
      "End idle pods or raise the ResourceQuota. kubectl shows 0 used, because HAMi keeps the count itself: see the dashboard's bookings by pod.",
  };
}

function containerNearLimit({ jobs, thresholds }: AlertFacts): Alert | undefined {
  const { plugin } = jobs;
  if (plugin === undefined) return undefined;
  const memory = (metric: string): string => once(CONTAINER_ON_CARD, select(metric, equals('job', plugin)));
  return {
    expr: `${memory('hami_vgpu_memory_used_bytes')}\n/\n(${memory('hami_vgpu_memory_limit_bytes')} > 0)\n>= ${thresholds.containerMemoryPercent / 100}`,
    for: '15m',
    severity: 'warning',
    summary: 'A container is near its GPU memory limit.',
    description: `Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.pod }} uses ${VALUE_AS_PERCENT} of its limit. Past it, CUDA reports out of memory.`,
    runbook:
      'Raise the memory in its limits, or lower its batch size. Silence the alert for a server that fills its memory on purpose.',
  };
}

function certificateExpiring({ certificate, namespace, thresholds }: AlertFacts): Alert | undefined {
  if (certificate === undefined) return undefined;
  const { kind, name } = certificate;
  const expiries =
    kind === 'Secret'
      ? [select('x509_cert_not_after', equals('secret_name', name), equals('secret_namespace', namespace))]
      : // Which label it is depends on whether cert-manager is scraped with honorLabels.
        ['namespace', 'exported_namespace'].map((label) =>
          select(
            'certmanager_certificate_expiration_timestamp_seconds',
            equals('name', name),
            equals(label, namespace),
          ),
        );
  return {
    expr: `min(${expiries.join(' or ')}) - time() < ${thresholds.certificateDays} * 86400`,
    for: '1h',
    severity: 'warning',
    summary: "The certificate of HAMi's scheduler is about to expire.",
    description: `${kind} ${namespace}/${name} has {{ $value | humanizeDuration }} left. After that, new GPU pods are rejected.`,
    runbook:
      kind === 'Secret'
        ? 'Put a new certificate into the Secret. The scheduler reloads it. If its CA is new, change tls.caBundle first.'
        : `Find out why cert-manager has not renewed it: kubectl -n ${namespace} describe certificate ${name}.`,
  };
}

/** Each gives nothing for an install that lacks what it watches. */
export const ALERTS: Readonly<Record<AlertName, (facts: AlertFacts) => Alert | undefined>> = {
  HamiSchedulerNoLeader: noLeader,
  HamiWebhookRejectingPods: webhookRejecting,
  HamiDevicePluginDown: pluginDown,
  HamiNodeCardsGone: cardsGone,
  HamiMemoryNearlyBooked: memoryBooked,
  HamiQuotaNearlyUsed: quotaUsed,
  HamiContainerNearMemoryLimit: containerNearLimit,
  HamiCertificateExpiring: certificateExpiring,
};

export const ALERT_NAMES = Object.keys(ALERTS) as [AlertName, ...AlertName[]];
