import { ApiCall, apiCallsOf, formatApiCalls } from '../../checks/hami/api-calls';
import { formatAccount } from '../../manifest/rbac';
import type { Workload } from '../../manifest/workload';
import { isFinishedJob } from '../../diff/status';
import { append } from '../../util/maps';
import { pluginsOf } from './plugins';
import { probe } from './probe';
import { Check, count, failed, notTried, passed, Verdict } from './report';
import { needConfig, Snapshot } from './snapshot';

/** For each account, asks the server about every call that its programs make. */
export function checkRights(snapshot: Snapshot): Promise<Check>[] {
  const byAccount = new Map<string, Workload[]>();
  for (const workload of snapshot.install.workloads) {
    if (!isFinishedJob(workload.resource)) append(byAccount, formatAccount(workload.account), workload);
  }
  const checks = [...byAccount].map(async ([name, workloads]) => {
    const check = await probe('rights', () => review(snapshot, workloads));
    return { ...check, reason: `${name}: ${check.reason}` };
  });
  const refusal = pluginsOf(snapshot).length === 0 && snapshot.unlisted.get('DaemonSet');
  if (!refusal) return checks;
  return [...checks, probe('rights', () => notTried(`The plugin's account: You may not ${refusal.action}.`))];
}

async function review(snapshot: Snapshot, workloads: readonly Workload[]): Promise<Verdict> {
  const { cluster, index, kubeMinor } = snapshot;
  const wanted = workloads.flatMap(({ containers, account }) =>
    containers.flatMap((container) => apiCallsOf(index, container, kubeMinor)).map((call) => ({ account, call })),
  );
  const calls = [...new Map(wanted.map((each) => [JSON.stringify(each.call), each])).values()];
  if (calls.length === 0) return notTried('The calls of this version of HAMi are not known.');
  const answers = await Promise.all(calls.map(({ account, call }) => cluster.allows(account, call)));
  const denied: ApiCall[] = calls.filter((_, at) => !answers[at]).map(({ call }) => call);
  if (denied.some(({ isOptional }) => !isOptional)) return failed(`It may not ${formatApiCalls(denied)}. Grant that.`);
  // kube-scheduler's Lease is named in its config.
  for (const workload of workloads) needConfig(snapshot, workload);
  return passed(
    denied.length === 0
      ? `It may make its ${count(calls.length, 'kind')} of request.`
      : `It may do all that it must. It may not ${formatApiCalls(denied)}, and goes on without.`,
  );
}
