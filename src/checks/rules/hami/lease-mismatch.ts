import { containerIn, containersOf } from '../../hami/components';
import { Election, electionOf, formatLease } from '../../hami/lease';
import type { Rule } from '../../rule';

/** The Leases that the control plane's own programs take. */
const CONTROL_PLANE = new Map([
  ['kube-system/kube-scheduler', 'scheduler'],
  ['kube-system/kube-controller-manager', 'controller manager'],
  ['kube-system/cloud-controller-manager', 'cloud controller manager'],
]);

export const leaseMismatch: Rule = {
  id: 'lease-mismatch',
  topic: 'HAMi',
  summary: 'The extender watches another Lease than its kube-scheduler takes',
  why: 'The extender leads only while its own pod holds the Lease. With the wrong one no pod leads, and the Service has no endpoints.',
  severities: {
    error: "when they differ, or it is a Lease of the cluster's control plane",
    warning: 'when two installs share a Lease',
  },
  fix: 'Give the --leader-elect-resource-* flags and `leaderElection` one name and namespace, used by this install alone.',
  *check(index) {
    const taken = new Map<string, Election>();
    for (const extender of containersOf(index, 'extender')) {
      const sidecar = containerIn(extender.workload, 'kube-scheduler');
      const [watched, held] = [electionOf(index, extender), sidecar && electionOf(index, sidecar)];
      if (!held?.isOn) continue;
      const lease = formatLease(held);
      const part = (['name', 'namespace'] as const).find((key) => {
        const values = [watched?.[key].value, held[key].value];
        // An extender with no namespace watches them all.
        return !values.includes(undefined) && values[0] !== values[1] && !(key === 'namespace' && values[0] === '');
      });
      const other = taken.get(lease);
      if (watched?.isOn && part) {
        yield {
          severity: 'error',
          at: watched[part].at,
          related: held[part].at,
          message: `The extender watches Lease ${formatLease(watched)}, but kube-scheduler takes ${lease}.`,
        };
      } else if (CONTROL_PLANE.has(lease)) {
        yield {
          severity: 'error',
          at: held.name.at,
          message: `${extender.workload} competes for Lease ${lease} with the cluster's own ${CONTROL_PLANE.get(lease)}.`,
        };
      } else if (other) {
        yield {
          severity: 'warning',
          at: held.name.at,
          related: other.name.at,
          message: `${extender.workload} shares Lease ${lease} with another install, so only one of them leads.`,
        };
      }
      if (!other) taken.set(lease, held);
    }
  },
};
