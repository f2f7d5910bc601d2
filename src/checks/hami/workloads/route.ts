import type { Field } from '../../../manifest/field';
import { formatSelector, labelSelector, meets } from '../../../manifest/selector';
import type { Workload } from '../../../manifest/workload';
import type { CheckIndex } from '../../check-index';
import { ruleMatches, Write } from '../../links/admission';
import { namespaceLabels } from '../../links/pods';
import { OPT_OUT_LABEL } from '../installs';
import { DEFAULT_SCHEDULER, Platform } from './platform';

const POD_CREATION: Write = { operation: 'CREATE', group: '', resource: 'pods' };
const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

/** Why the webhook leaves a pod alone. */
export interface Miss {
  /** Completes "The webhook skips the pod, because ...". */
  readonly because: string;
  readonly remedy: string;
  readonly at: Field;
  readonly related?: Field;
  readonly isOptOut?: boolean;
}

export interface Route {
  /** Absent when the webhook handles the pod, or may do so. */
  readonly miss?: Miss;
  /** False when that depends on a namespace, or on a custom kind's controller, that the objects do not show. */
  readonly isCertain: boolean;
}

/** Whether the webhook handles a pod that is made from this template. */
export function routeOf(index: CheckIndex, platform: Platform, workload: Workload): Route {
  const entries = platform.install?.webhooks
    .map(({ entry }) => entry)
    .filter((entry) => entry.get('rules').items.some((rule) => ruleMatches(rule, POD_CREATION)));
  const routes = entries?.map((entry) => routeThrough(index, entry, workload)) ?? [defaultRoute(index, workload)];
  const [first = { miss: noWebhook(platform, workload), isCertain: true }] = routes;
  const route = routes.find(({ miss }) => !miss) ?? first;
  const miss = schedulerMiss(platform, workload) ?? route.miss;
  return { miss, isCertain: route.isCertain && workload.resource.isKnown };
}

function noWebhook({ schedulerName }: Platform, { spec }: Workload): Miss {
  return {
    because: 'the install has no webhook',
    remedy: `Set schedulerName: ${schedulerName}, and name a count in each container that asks for a device.`,
    at: spec.get('schedulerName'),
  };
}

function schedulerMiss(platform: Platform, { spec }: Workload): Miss | undefined {
  const at = spec.get('schedulerName');
  const name = at.text ?? DEFAULT_SCHEDULER;
  if (name === platform.schedulerName) return undefined;
  if (name !== DEFAULT_SCHEDULER) {
    const remedy = `Remove schedulerName, or set it to ${platform.schedulerName}.`;
    return { because: `it names the scheduler ${name}`, remedy, at };
  }
  if (platform.takesDefaultScheduler) return undefined;
  return {
    because: `the install leaves pods of ${DEFAULT_SCHEDULER} alone`,
    remedy: `Set schedulerName: ${platform.schedulerName}.`,
    at,
    related: platform.install?.extender.flag('force-overwrite-default-scheduler')?.at,
  };
}

function podOptOut({ template }: Workload): Miss {
  return {
    because: `it has the label ${OPT_OUT_LABEL}: ignore`,
    remedy: 'Remove the label.',
    at: template.get('metadata', 'labels', OPT_OUT_LABEL),
    isOptOut: true,
  };
}

function namespaceOptOut(index: CheckIndex, { namespace, resource }: Workload): Miss {
  return {
    because: `its namespace ${namespace} has the label ${OPT_OUT_LABEL}: ignore`,
    remedy: 'Remove the label, or use another namespace.',
    at: resource.get('metadata', 'namespace'),
    related: index.find('Namespace', namespace)?.get('metadata', 'labels', OPT_OUT_LABEL),
    isOptOut: true,
  };
}

function defaultRoute(index: CheckIndex, workload: Workload): Route {
  if (workload.labels.get(OPT_OUT_LABEL) === 'ignore') return { miss: podOptOut(workload), isCertain: true };
  const isOptedOut = namespaceLabels(index, workload.namespace).labels.get(OPT_OUT_LABEL) === 'ignore';
  return { miss: isOptedOut ? namespaceOptOut(index, workload) : undefined, isCertain: true };
}

function routeThrough(index: CheckIndex, entry: Field, workload: Workload): Route {
  const missed = (miss: Miss): Route => ({ miss, isCertain: true });
  const [objectSelector, namespaceSelector] = [entry.get('objectSelector'), entry.get('namespaceSelector')];
  const unmet = labelSelector(objectSelector).filter((each) => !meets(each, workload.labels.get(each.key)));
  if (unmet.some(({ key }) => key === OPT_OUT_LABEL && workload.labels.has(key))) return missed(podOptOut(workload));
  if (unmet.length > 0) {
    return missed({
      because: `its labels do not match the webhook's objectSelector ${formatSelector(unmet)}`,
      remedy: 'Give the pod template labels that match.',
      at: workload.template.get('metadata', 'labels'),
      related: objectSelector,
    });
  }

  const { labels, isHere } = namespaceLabels(index, workload.namespace);
  const unmetByNamespace = labelSelector(namespaceSelector).filter((each) => !meets(each, labels.get(each.key)));
  const surelyUnmet = unmetByNamespace.filter(({ key }) => isHere || (key === NAMESPACE_NAME_LABEL && labels.has(key)));
  if (surelyUnmet.some(({ key }) => key === OPT_OUT_LABEL && labels.has(key))) {
    return missed(namespaceOptOut(index, workload));
  }
  const exclusion = entry.get('matchConditions').items.find((each) => excludesNamespace(each, workload.namespace));
  if (surelyUnmet.length === 0 && !exclusion) return { isCertain: unmetByNamespace.length === 0 };
  return missed({
    because: exclusion
      ? `a match condition leaves out its namespace ${workload.namespace}`
      : `its namespace ${workload.namespace} does not match the webhook's namespaceSelector ${formatSelector(surelyUnmet)}`,
    remedy: 'Use a namespace that the webhook covers, or have it cover this one.',
    at: workload.resource.get('metadata', 'namespace'),
    related: exclusion ?? namespaceSelector,
  });
}

/** Reads the one condition that is common: `!(request.namespace in ["a", "b"])`. */
function excludesNamespace(condition: Field, namespace: string | undefined): boolean {
  const expression = (condition.get('expression').text ?? '').replace(/[\s'"]/g, '');
  const list = /^!\(request\.namespacein\[([^\]]*)\]\)$/.exec(expression)?.[1];
  return namespace !== undefined && (list?.split(',').includes(namespace) ?? false);
}
