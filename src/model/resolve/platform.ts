import { KUBE_SINCE } from '../../manifest/kube-version';
import type { AdmissionPoliciesProps } from '../props/admission';
import type { Context } from './context';

export interface Platform {
  readonly createNamespace: boolean;
  readonly policyMode?: NonNullable<AdmissionPoliciesProps['mode']>;
  readonly openshift?: { readonly sccName: string; readonly createScc: boolean };
  readonly selinux?: { readonly type: string; readonly level: string };
}

/** OpenShift does not apply SecurityContextConstraints in these, so nothing gives a pod its user. */
const WITHOUT_SCC = /^(default|kube-(system|public)|openshift(-infra|-node)?)$/;

export function resolvePlatform(context: Context, hasAgents: boolean): Platform {
  const { props, report, namespace } = context;
  const { selinux, createNamespace = false } = props;
  if (!selinux?.enabled) report.unused('selinux', selinux, 'relabelling is not enabled');
  if (createNamespace && /^(default$|kube-(system|public|node-lease)$)/.test(namespace)) {
    report.error(
      'createNamespace',
      `${namespace} belongs to the cluster. Remove this, or install into a namespace of HAMi's own.`,
    );
  }
  return {
    createNamespace,
    policyMode: resolvePolicyMode(context, hasAgents),
    openshift: resolveOpenShift(context),
    selinux: selinux?.enabled ? { type: selinux.type ?? 'container_file_t', level: selinux.level ?? 's0' } : undefined,
  };
}

function resolvePolicyMode({ props, report, kube }: Context, hasAgents: boolean): Platform['policyMode'] {
  const given = props.admissionPolicies ?? {};
  if (given.enabled === false) return void report.unused('admissionPolicies', given, 'the policies are switched off');
  if (!hasAgents) return void report.unused('admissionPolicies', given, 'there is no plugin to confine');
  if (kube.minor >= KUBE_SINCE.admissionPolicies) return given.mode ?? 'deny';

  const cause = `Admission policies need Kubernetes 1.${KUBE_SINCE.admissionPolicies}, and this is ${kube.tag}`;
  const fix = `Upgrade the cluster, or set ${report.name('admissionPolicies.enabled')} to false.`;
  if (given.enabled || given.mode)
    report.error(`admissionPolicies.${given.enabled ? 'enabled' : 'mode'}`, `${cause}. ${fix}`);
  else report.warn('admissionPolicies', `${cause}, so a token from one GPU node can change every node and pod. ${fix}`);
  return undefined;
}

function resolveOpenShift({ props, report, namespace }: Context): Platform['openshift'] {
  if (!props.openshift?.enabled)
    return void report.unused('openshift', props.openshift, 'OpenShift support is not enabled');
  const { sccName = 'hami-device-plugin', createScc = true } = props.openshift;
  if (createScc && sccName === 'privileged') {
    report.error('openshift.sccName', `OpenShift owns this one. Set ${report.name('openshift.createScc')} to false.`);
  }
  if (WITHOUT_SCC.test(namespace)) {
    report.warn(
      'namespace',
      `OpenShift assigns no user in ${namespace}, so the scheduler cannot start. Install into a project of HAMi's own.`,
    );
  }
  if (props.scheduler?.hostNetwork) {
    report.warn(
      'scheduler.hostNetwork',
      "OpenShift admits this only with the SCC hostnetwork-v2. Grant it to the scheduler's account.",
    );
  }
  return { sccName, createScc: createScc && sccName !== '' };
}
