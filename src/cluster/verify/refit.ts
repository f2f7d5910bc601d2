import { callsFor } from '../../checks/hami/calls';
import { versionOf } from '../../checks/hami/version';
import { parseCertificates } from '../../checks/links/certificates';
import { fileAt, whyMissing } from '../../checks/links/files';
import { secretText } from '../../checks/links/supplies';
import { nameSome } from '../../checks/report/text';
import { isGoTrue } from '../../manifest/container';
import { formatAccount } from '../../manifest/rbac';
import { formatRef } from '../../manifest/resource';
import type { Container } from '../../manifest/workload';
import { whyRefused } from '../webhook/certificate';
import { withServed } from './certificates';
import { withoutPlugin } from './plugins';
import { podsOf, probe } from './probe';
import { Check, CheckId, count, failed, notTried, passed, Verdict } from './report';
import { needRead, Snapshot } from './snapshot';

const NO_REFIT = 'This version of HAMi has no /refit.';

/** The three links that the plugin's call to /refit rests on. */
export function checkRefit(snapshot: Snapshot): Promise<Check>[] {
  const { extender, plugins } = snapshot.install;
  const hasRefit = versionOf(extender).minor >= 11;
  const forEachCaller = (id: CheckId, run: (plugin: Container) => Verdict | Promise<Verdict>): Promise<Check>[] =>
    plugins.length > 0
      ? plugins.map((plugin) => probe(id, () => (hasRefit ? run(plugin) : notTried(NO_REFIT))))
      : [probe(id, () => withoutPlugin(snapshot, "HAMi's NVIDIA plugin"))];
  return [
    ...forEachCaller('refit-account', (plugin) => runsAsExpected(snapshot, plugin)),
    probe('refit-token-review', () => (hasRefit ? mayReviewTokens(snapshot) : notTried(NO_REFIT))),
    ...forEachCaller('refit-ca', (plugin) => trustsScheduler(snapshot, plugin)),
  ];
}

async function runsAsExpected(snapshot: Snapshot, { workload }: Container): Promise<Verdict> {
  const flags = ['device-plugin-namespace', 'device-plugin-service-account'].map((name) =>
    snapshot.install.extender.flag(name),
  );
  if (flags.includes(undefined)) {
    return failed('The scheduler lacks --device-plugin-namespace or --device-plugin-service-account. Add both.');
  }
  const [namespace, name] = flags.map((flag) => flag?.value);
  if (namespace === undefined || name === undefined)
    return notTried("Only the running scheduler knows its flags' values.");
  const expected = formatAccount({ namespace, name });
  const mismatch = (who: string): Verdict =>
    failed(`The scheduler's flags name ${expected}, but ${who}. Make them agree.`);
  if (formatAccount(workload.account) !== expected)
    return mismatch(`${workload} runs as ${formatAccount(workload.account)}`);
  const pods = await podsOf(snapshot, workload);
  if (pods.length === 0) return notTried(`${workload} has no pods.`);
  const strays = pods.filter((pod) => pod.get('spec', 'serviceAccountName').text !== name).map((pod) => pod.name);
  return strays.length > 0
    ? mismatch(`these pods run as another account: ${nameSome(strays)}`)
    : passed(`The plugin runs as ${expected}, which the scheduler's flags name, in ${count(pods.length, 'pod')}.`);
}

async function mayReviewTokens({ cluster, install }: Snapshot): Promise<Verdict> {
  const { account } = install.extender.workload;
  return (await cluster.allows(account, { verb: 'create', group: 'authentication.k8s.io', resource: 'tokenreviews' }))
    ? passed(`${formatAccount(account)} may review tokens.`)
    : failed(`${formatAccount(account)} may not create tokenreviews, so it refuses every call. Grant that.`);
}

function trustsScheduler(snapshot: Snapshot, plugin: Container): Verdict {
  const { index, install } = snapshot;
  const call = callsFor(index, 'refit').find(({ caller }) => caller === plugin);
  if (!call) return notTried('NUMA refit is off.');
  const { address } = call;
  if (address?.scheme !== 'https' || !install.extender.flag('cert_file')?.value) {
    return failed(
      'The plugin sends its token over HTTPS only. Give it an https endpoint, and the scheduler a certificate.',
    );
  }
  if (isGoTrue(plugin.env('HAMI_SCHEDULER_TLS_INSECURE')?.value)) {
    return failed('With HAMI_SCHEDULER_TLS_INSECURE the plugin refuses to send its token. Give it the CA instead.');
  }
  const path = plugin.env('HAMI_SCHEDULER_CA_FILE')?.value;
  if (!path) return failed("The plugin has no HAMI_SCHEDULER_CA_FILE. Mount the scheduler's CA and name it there.");
  const file = fileAt(index, plugin, path);
  if ('source' in file) needRead(snapshot, [file.source]);
  if (file.state === 'unknown') return notTried(`${path} is in a volume that cannot be read from here.`);
  if (file.state !== 'key') return failed(`The plugin finds no CA at ${path}: ${whyMissing(file)?.reason}. Mount it.`);
  const holder = index.find(file.source.kind, file.source.name, file.source.namespace);
  const pem = file.source.kind === 'Secret' ? secretText(holder, file.key) : holder?.get('data', file.key).text;
  const mounted = `The key ${file.key} of ${formatRef(file.source)}, which the plugin mounts as its CA,`;
  return withServed(snapshot, (served) => {
    const problem = whyRefused(served, parseCertificates(pem), address.host);
    return problem
      ? failed(`${mounted} ${problem}.`)
      : passed(`${mounted} verifies the certificate for ${address.host}.`);
  });
}
