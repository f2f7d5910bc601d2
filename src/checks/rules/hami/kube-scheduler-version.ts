import type { ObjectIndex } from '../../../manifest/object-index';
import type { Container } from '../../../manifest/workload';
import { configOf } from '../../hami/configs';
import { installsOf } from '../../hami/installs';
import type { Problem, Rule } from '../../rule';
import { kubeMinorOf } from '../../target';

/** The minor versions of kube-scheduler that read each version of its config. */
const READERS = new Map([
  ['kubescheduler.config.k8s.io/v1beta2', { since: 22, until: 27 }],
  ['kubescheduler.config.k8s.io/v1beta3', { since: 23, until: 28 }],
  ['kubescheduler.config.k8s.io/v1', { since: 25, until: Infinity }],
]);

export const kubeSchedulerVersion: Rule = {
  id: 'kube-scheduler-version',
  topic: 'HAMi',
  summary: "The version of HAMi's kube-scheduler does not fit the cluster, or its own config file",
  why: 'A pinned tag stays behind when the cluster is upgraded. kube-scheduler may lag the API server by one minor version, and must not be ahead. Otherwise it may wait for an API that the server does not have, and schedule nothing.',
  severities: {
    error: 'when it cannot read its config file',
    warning: 'when it is outside the supported skew from the Kubernetes version that was given',
  },
  fix: "Use the kube-scheduler of the cluster's own version.",
  *check(index, { kubeVersion }) {
    for (const scheduler of new Set(installsOf(index).flatMap(({ schedulers }) => schedulers))) {
      const minor = kubeMinorOf(scheduler.image.tag);
      if (minor === undefined) continue;
      const problem = unreadableConfig(index, scheduler, minor) ?? skew(scheduler, minor, kubeVersion);
      if (problem) yield { ...problem, at: scheduler.field.get('image') };
    }
  },
};

function unreadableConfig(index: ObjectIndex, scheduler: Container, minor: number): Problem | undefined {
  const related = configOf(index, scheduler)?.get('apiVersion');
  const readers = READERS.get(related?.text ?? '');
  if (readers === undefined || (minor >= readers.since && minor <= readers.until)) return undefined;
  const message = `kube-scheduler ${scheduler.image.tag} cannot read a config of ${related?.text}, and exits.`;
  return { severity: 'error', related, message };
}

function skew(scheduler: Container, minor: number, kubeVersion: string | undefined): Problem | undefined {
  const lag = (kubeMinorOf(kubeVersion) ?? minor) - minor;
  if (lag === 0 || lag === 1) return undefined;
  const how = lag < 0 ? 'newer than' : `${lag} minor versions behind`;
  return {
    severity: 'warning',
    message: `kube-scheduler ${scheduler.image.tag} is ${how} the API server, ${kubeVersion}. Kubernetes supports the same version or the one before.`,
  };
}
