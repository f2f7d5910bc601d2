import type { Resource } from '../manifest/resource';
import type { Fault } from './fault';

/** A scheduler binds a pod, or says why it cannot, well within this time. */
const PATIENCE_MS = 30_000;

/** Whether no scheduler has looked at a pod yet. */
export function isUnseen(pod: Resource): boolean {
  return !pod.get('spec', 'nodeName').text && pod.get('status', 'conditions').items.length === 0;
}

/** Whether that has lasted too long to be a queue. */
export function isIgnored(pod: Resource): boolean {
  return isUnseen(pod) && Date.now() - Date.parse(pod.get('metadata', 'creationTimestamp').text ?? '') > PATIENCE_MS;
}

export function unansweredNameFault(name: string, evidence: string): Fault {
  return {
    message: `Nothing answers to the scheduler name ${name}, so GPU pods stay Pending with no event. ${evidence}`,
    remedy: `Set scheduler.kubeScheduler.enabled to true, or run a kube-scheduler with the profile ${name} and HAMi's extender.`,
  };
}
