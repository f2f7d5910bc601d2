import type { Field } from '../../../../manifest/field';
import { REFIT_ENDPOINT } from '../../../hami/calls';
import { OPT_OUT_LABEL } from '../../../hami/installs';
import {
  annotationInAnyVersion,
  annotationsOf,
  isBookingAnnotation,
  NUMA_ALIGNMENT,
} from '../../../hami/workloads/annotations';
import { defaultMeaningOf } from '../../../hami/workloads/devices';
import { Platform, platformsOf } from '../../../hami/workloads/platform';
import { ApplicationPod, applicationPodsOf } from '../../../hami/workloads/pods';
import { intendedResource, misspelt } from '../../../hami/workloads/spelling';
import type { Problem, Rule } from '../../../rule';

export const gpuAnnotation: Rule = {
  id: 'gpu-annotation',
  topic: 'Workloads',
  summary: 'An annotation or label for HAMi is misspelt, misplaced, or has an unknown value',
  why: 'HAMi ignores most such mistakes without a word, so the pod runs on another card than was meant, or takes a whole one.',
  severities: {
    error: 'when the value makes the webhook deny the pod, or keeps it Pending',
    warning: 'when it is ignored',
  },
  fix: "Put annotations in the pod template's `metadata.annotations`, the opt-out in its `metadata.labels`, and amounts in a container's `resources.limits`.",
  *check(index, target) {
    for (const pod of applicationPodsOf(index, target)) {
      for (const [key, at] of pod.workload.template.get('metadata', 'annotations').entries) {
        yield* annotationsOf(pod.platform).has(key) ? valueFaults(pod, key, at) : keyFaults(pod, key, at);
      }
      yield* misplaced(pod);
      yield* optOutFaults(pod.workload.template);
    }
    if (platformsOf(index, target).length > 0) {
      for (const namespace of index.all('Namespace')) yield* optOutFaults(namespace.root);
    }
  },
};

function warning(at: Field, message: string, remedy: string): Problem {
  return { severity: 'warning', at, message, remedy };
}

function* valueFaults(
  { workload, platform, route, requests }: ApplicationPod,
  key: string,
  at: Field,
): Iterable<Problem> {
  const subject = `${workload} has the annotation ${key}: ${JSON.stringify(at.value)}`;
  const values = annotationsOf(platform).get(key)?.values;
  if (typeof at.value !== 'string') {
    if (!at.exists) return;
    const message = `${subject}, which the API server refuses because it is not a string.`;
    yield { severity: 'error', at, message, remedy: 'Put the value in quotes.' };
  } else if (values && !values.accepts(at.value)) {
    // A vendor's annotation is read only for that vendor's devices.
    const [domain] = key.split('/');
    const isRead = requests.some(({ asks }) => domain === 'hami.io' || asks[0]?.name.startsWith(`${domain}/`));
    const otherwise = isRead && !route.miss ? values.otherwise : undefined;
    yield {
      severity: otherwise && route.isCertain ? platform.misfit : 'warning',
      at,
      message: `${subject}. HAMi 2.${platform.minor} does not know the value, ${otherwise ? `so ${otherwise}` : 'and ignores it'}.`,
      remedy: `Write ${values.wanted}.`,
    };
  } else if (key === NUMA_ALIGNMENT && lacksRefit(platform)) {
    const remedy = 'Switch on devicePlugin.numaRefit in the install, or remove the annotation.';
    yield warning(at, `${subject}, but NUMA refit is off in this install.`, remedy);
  }
}

function lacksRefit({ install }: Platform): boolean {
  const plugins = install?.plugins ?? [];
  return plugins.length > 0 && !plugins.some((plugin) => plugin.env(REFIT_ENDPOINT));
}

function* keyFaults({ workload, platform }: ApplicationPod, key: string, at: Field): Iterable<Problem> {
  if (key === OPT_OUT_LABEL || isBookingAnnotation(key)) return;
  const subject = `${workload} has the annotation ${key}`;
  const known = [...annotationsOf(platform).keys()];
  const other = annotationInAnyVersion(key);
  const meant = misspelt(key, known) ?? underAnotherDomain(key, known);
  if (other) {
    const remedy = meant ? `Write ${meant}.` : `Remove it, or upgrade to HAMi 2.${other.since}.`;
    yield warning(at, `${subject}, which HAMi 2.${platform.minor} does not read.`, remedy);
  } else if (meant) {
    yield warning(at, `${subject}, which HAMi does not read.`, `The nearest real name is ${meant}.`);
  } else if (/^\d+[a-z]{0,2}$/i.test(String(at.value)) && looksLikeLimit(key, platform)) {
    const message = `${subject}, but HAMi reads amounts only from a container's limits, so this limits nothing.`;
    yield warning(
      at,
      message,
      `Write ${intendedResource(key, platform) ?? key} under the container's resources.limits.`,
    );
  }
}

/** Vendors' schedulers and plugins write annotations of their own, under any name in their domains. */
function looksLikeLimit(key: string, platform: Platform): boolean {
  if (defaultMeaningOf(key) !== undefined || platform.meanings.has(key)) return true;
  return /^(nvidia\.com|hami\.io)\/.*(mem|core)/.test(key) && intendedResource(key, platform) !== undefined;
}

function underAnotherDomain(key: string, known: readonly string[]): string | undefined {
  const [, name] = /^(?:hami\.io\/|nvidia\.com\/)?([^/]*-[^/]*)$/.exec(key) ?? [];
  return name === undefined ? undefined : known.find((each) => each.endsWith(`/${name}`));
}

function* misplaced({ workload, platform }: ApplicationPod): Iterable<Problem> {
  const { resource, template, spec } = workload;
  const [annotations, labels] = [template.get('metadata', 'annotations'), template.get('metadata', 'labels')];
  // A custom kind's controller may copy its own metadata to the pods.
  const outer =
    resource.isKnown && resource.kind !== 'Pod'
      ? [resource.get('metadata'), resource.get('spec', 'jobTemplate', 'metadata')]
      : [];
  const places: [Field, string][] = [
    ...outer.map((metadata): [Field, string] => [metadata.get('annotations'), 'outside its pod template']),
    [labels, 'as a label'],
    [spec.get('nodeSelector'), 'in its nodeSelector'],
  ];
  for (const [place, where] of places) {
    for (const [key, at] of place.entries) {
      if (!annotationsOf(platform).has(key) || annotations.get(key).exists) continue;
      const message = `${workload} has ${key} ${where}, but HAMi reads it only as an annotation of the pod.`;
      yield warning(at, message, `Move it to ${annotations.path.join('.')}.`);
    }
  }
  const optOuts = outer.flatMap((metadata) => ['labels', 'annotations'].map((map) => metadata.get(map, OPT_OUT_LABEL)));
  const at = optOuts.find(({ exists }) => exists);
  if (at && !labels.get(OPT_OUT_LABEL).exists) {
    const message = `${workload} has ${OPT_OUT_LABEL} outside its pod template, so its pods still go to the webhook.`;
    yield warning(at, message, `Move it to ${labels.path.join('.')}.`);
  }
}

/** `holder` is a pod template or a Namespace. */
function* optOutFaults(holder: Field): Iterable<Problem> {
  const label = holder.get('metadata', 'labels', OPT_OUT_LABEL);
  const annotation = holder.get('metadata', 'annotations', OPT_OUT_LABEL);
  if (annotation.exists && !label.exists) {
    const message = `${holder.owner} has ${OPT_OUT_LABEL} as an annotation, but the opt-out works only as a label.`;
    yield warning(annotation, message, 'Make it a label, or remove it. A pod that asks for a GPU needs the webhook.');
  } else if (label.exists && label.value !== 'ignore') {
    const message = `${holder.owner} has the label ${OPT_OUT_LABEL}: ${JSON.stringify(label.value)}, but only "ignore" opts out.`;
    yield warning(label, message, 'Write "ignore", or remove the label.');
  }
}
