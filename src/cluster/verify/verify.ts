import { describeVersion, versionOf } from '../../checks/hami/version';
import type { Cluster } from '../cluster';
import { checkCapacity } from './capacity';
import { checkCertificates } from './certificates';
import { findScheduler, InstallChoice } from './find';
import { checkLeader } from './leader';
import { allPluginNodes, checkNodes } from './nodes';
import { checkOrphans, checkOrphansAlone } from './orphans';
import { checkPolicies } from './policies';
import { checkRefit } from './refit';
import { failed, passed, VerifyReport } from './report';
import { checkRights } from './rights';
import { checkRules } from './rules';
import { checkScheduler } from './scheduler';
import { takeSnapshot } from './snapshot';
import { checkWebhook } from './webhook';

export interface VerifyOptions extends InstallChoice {
  /** Where the dry run of a GPU pod goes. */
  readonly podNamespace?: string;
}

/** Finds an installed HAMi and probes it. Throws a `ClusterError` when the cluster cannot be read. */
export async function verify(cluster: Cluster, options: VerifyOptions): Promise<VerifyReport> {
  const scheduler = await findScheduler(cluster, options);
  if (!scheduler) {
    const { release, namespace } = options;
    const place = `${release ? ` of release ${release}` : ''} in ${namespace ?? 'any namespace'}`;
    const verdict = failed(`No Deployment${place} runs HAMi's scheduler. Check --context, -n and --release.`);
    return {
      checks: [{ id: 'installed', ...verdict }, ...(await checkOrphansAlone(cluster))],
      nodes: [],
      findings: [],
    };
  }
  const snapshot = await takeSnapshot(cluster, scheduler);
  const version = describeVersion(versionOf(snapshot.install.extender));
  const { verdict, findings } = checkRules(snapshot);
  const probed = await Promise.all([
    ...checkRights(snapshot),
    ...checkPolicies(snapshot),
    ...checkRefit(snapshot),
    ...checkLeader(snapshot),
    ...checkScheduler(snapshot),
    checkOrphans(snapshot),
    ...checkCertificates(snapshot),
    ...checkWebhook(snapshot, options.podNamespace),
    ...checkNodes(snapshot),
    ...checkCapacity(snapshot),
  ]);
  return {
    install: scheduler.resource.ref,
    checks: [
      { id: 'installed', ...passed(`${scheduler} runs ${version} on Kubernetes ${cluster.version}.`) },
      { id: 'rules', ...verdict },
      ...probed,
    ],
    nodes: await allPluginNodes(snapshot),
    findings,
  };
}
