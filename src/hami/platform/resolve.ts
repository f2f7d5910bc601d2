import { KUBE_SINCE } from '../../manifest/kube-version';
import { awayFromNodes, NodeAffinity } from '../common/placement';
import type { NodeAgent } from '../common/resolve';
import type { Context } from '../context';
import { schedulerSettings } from '../scheduler/settings';
import type { AdmissionPoliciesProps } from './props';
import { admissionPolicySettings, openShiftSettings, selinuxSettings } from './settings';

export interface Platform {
  /** The Pod Security level of the Namespace, if it is generated. */
  readonly namespaceLevel?: 'privileged' | 'restricted';
  readonly policyMode?: NonNullable<AdmissionPoliciesProps['mode']>;
  /** The default node affinity of the pods that are not node agents. */
  readonly awayFromAgents?: NodeAffinity;
  readonly openshift?: { readonly sccName: string; readonly createScc: boolean };
  readonly selinux?: { readonly type: string; readonly level: string };
}

/** OpenShift does not apply SecurityContextConstraints in these, so nothing gives a pod its user. */
const WITHOUT_SCC = /^(default|kube-(system|public)|openshift(-infra|-node)?)$/;

export function resolvePlatform(context: Context, { agents }: { agents: readonly NodeAgent[] }): Platform {
  const { general, report, namespace } = context;
  const selinux = context.settings(selinuxSettings);
  if (!selinux.enabled) report.unused('selinux', context.given(selinuxSettings), 'relabelling is not enabled');
  if (general.createNamespace && /^(default$|kube-(system|public|node-lease)$)/.test(namespace)) {
    report.error(
      'createNamespace',
      `${namespace} belongs to the cluster. Remove this, or install into a namespace of HAMi's own.`,
    );
  }
  const needsHost = agents.length > 0 || context.settings(schedulerSettings).hostNetwork;
  return {
    namespaceLevel: general.createNamespace ? (needsHost ? 'privileged' : 'restricted') : undefined,
    policyMode: resolvePolicyMode(context, agents.length > 0),
    awayFromAgents: awayFromNodes(agents.map(({ pod }) => pod.nodeSelector)),
    openshift: resolveOpenShift(context),
    selinux: selinux.enabled ? selinux : undefined,
  };
}

function resolvePolicyMode(context: Context, hasAgents: boolean): Platform['policyMode'] {
  const { report, kube } = context;
  const given = context.given(admissionPolicySettings);
  if (given.enabled === false) return void report.unused('admissionPolicies', given, 'the policies are switched off');
  if (kube.minor >= KUBE_SINCE.admissionPolicies) return context.settings(admissionPolicySettings).mode;
  if (!hasAgents) return void report.unused('admissionPolicies', given, `${kube.tag} has no admission policies`);

  const cause = `Admission policies need Kubernetes 1.${KUBE_SINCE.admissionPolicies}, and this is ${kube.tag}`;
  const fix = `Upgrade the cluster, or set ${report.name('admissionPolicies.enabled')} to false.`;
  if (given.enabled || given.mode) {
    report.error(`admissionPolicies.${given.enabled ? 'enabled' : 'mode'}`, `${cause}. ${fix}`);
  } else {
    const message = `${cause}, so a token from one GPU node can change every node and pod. ${fix}`;
    report.warn('no-admission-policies', 'admissionPolicies', message, 'admissionPolicies.enabled');
  }
  return undefined;
}

function resolveOpenShift(context: Context): Platform['openshift'] {
  const { report, namespace } = context;
  const { enabled, sccName, createScc } = context.settings(openShiftSettings);
  if (!enabled)
    return void report.unused('openshift', context.given(openShiftSettings), 'OpenShift support is not enabled');
  if (createScc && sccName === 'privileged') {
    const message = `OpenShift owns this one. Set ${report.name('openshift.createScc')} to false.`;
    report.error('openshift.sccName', message, 'openshift.createScc');
  }
  if (WITHOUT_SCC.test(namespace)) {
    report.warn(
      'openshift-admission',
      'namespace',
      `OpenShift assigns no user in ${namespace}, so the scheduler cannot start. Install into a project of HAMi's own.`,
    );
  }
  if (context.settings(schedulerSettings).hostNetwork) {
    report.warn(
      'openshift-admission',
      'scheduler.hostNetwork',
      "OpenShift admits this only with the SCC hostnetwork-v2. Grant it to the scheduler's ServiceAccount.",
    );
  }
  return { sccName, createScc: createScc && sccName !== '' };
}
