import { kubectlOn, shellWord } from '../diff/commands';
import type { Resource } from '../manifest/resource';

/** A command, and what the reader must fill into it. */
export interface Repair {
  readonly command: string;
  readonly placeholder?: string;
}

/**
 * The one command that restores a deleted webhook configuration, its caBundle or a deleted TLS Secret, for the tool
 * that installed the scheduler's Deployment. It applies the install again, runs the certificate Jobs again, and
 * restarts the scheduler, because the kubelet takes a minute or so to bring a new Secret to a running pod.
 *
 * With kubectl it is:
 *
 *     kubectl delete job -n kube-system \
 *       -l app.kubernetes.io/name=hami,app.kubernetes.io/instance=hami,app.kubernetes.io/component=admission-webhook &&
 *     kubectl apply --server-side --force-conflicts -f hami.yaml &&
 *     kubectl rollout restart deployment hami-scheduler -n kube-system
 */
export function repairOf(scheduler: Resource): Repair {
  const { command, placeholder } = applyAgain(scheduler);
  return { command: `${command} && ${kubectlOn('rollout restart', scheduler)}`, placeholder };
}

/** The same as a sentence. */
export function describeRepair(scheduler: Resource): string {
  const { command, placeholder } = repairOf(scheduler);
  return `Run \`${command}\`${placeholder ? `, where ${placeholder}` : ''}.`;
}

function applyAgain(scheduler: Resource): Repair {
  const flux = (controller: string): string | undefined => {
    const [name, namespace] = ['name', 'namespace'].map((key) =>
      scheduler.labels.get(`${controller}.toolkit.fluxcd.io/${key}`),
    );
    return name && namespace && `${shellWord(name)} -n ${shellWord(namespace)}`;
  };
  const [helmRelease, kustomization] = [flux('helm'), flux('kustomize')];
  const [release, releaseNamespace = scheduler.namespace ?? ''] = ['name', 'namespace'].map(
    (key) => scheduler.annotation(`meta.helm.sh/release-${key}`).text,
  );
  const managers = scheduler.get('metadata', 'managedFields').items.map((entry) => entry.get('manager').text);

  // Helm and Argo CD run the Jobs as hooks. Flux and kubectl leave a finished Job alone, so it must go first.
  if (managers.some((manager) => manager?.startsWith('argocd'))) {
    return { command: 'argocd app sync APP', placeholder: "APP is HAMi's Application" };
  }
  if (helmRelease) return { command: `flux reconcile helmrelease ${helmRelease} --force` };
  if (release) {
    return {
      command: `helm upgrade ${shellWord(release)} CHART -n ${shellWord(releaseNamespace)} --reuse-values`,
      placeholder: 'CHART is the installed chart, in the installed version',
    };
  }
  if (kustomization) return { command: `${deleteJobs(scheduler)} && flux reconcile kustomization ${kustomization}` };
  return {
    command: `${deleteJobs(scheduler)} && kubectl apply --server-side --force-conflicts -f hami.yaml`,
    placeholder: "hami.yaml holds the install's manifests",
  };
}

/** Succeeds where there are none, as under cert-manager. */
function deleteJobs(scheduler: Resource): string {
  const labels = scheduler.get('spec', 'template', 'metadata', 'labels');
  const ofRelease = ['app.kubernetes.io/name', 'app.kubernetes.io/instance'].map(
    (key) => `${key}=${labels.get(key).text ?? 'hami'}`,
  );
  const selector = [...ofRelease, 'app.kubernetes.io/component=admission-webhook'].join(',');
  return `kubectl delete job -n ${shellWord(scheduler.namespace ?? '')} -l ${shellWord(selector)}`;
}
