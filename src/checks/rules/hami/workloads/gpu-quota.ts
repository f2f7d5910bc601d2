import type { Field } from '../../../../manifest/field';
import { amountOf } from '../../../../manifest/quantity';
import { defaultMeaningOf, isOfferedByOtherPlugins, Meaning } from '../../../hami/workloads/devices';
import { Platform, platformsOf } from '../../../hami/workloads/platform';
import { formatAsk, memoryRemedy, mibOf } from '../../../hami/workloads/requests';
import { explainUnknownResource } from '../../../hami/workloads/spelling';
import type { Problem, Rule } from '../../../rule';

/** A whole cluster has less, and any amount written with G or Gi has more. */
const IMPOSSIBLE_QUOTA_MIB = 1e9;

export const gpuQuota: Rule = {
  id: 'gpu-quota',
  topic: 'Workloads',
  summary: 'A ResourceQuota on devices limits nothing',
  why: 'Kubernetes accepts any key. It counts an extended resource only under `requests.`, and HAMi counts only memory and cores, under `limits.`.',
  severities: {
    warning: 'when nothing enforces the entry',
    info: 'when Kubernetes enforces it, but whole cards and percentages are not counted',
  },
  fix: 'Use `limits.nvidia.com/gpumem` in MiB, `limits.nvidia.com/gpucores` in percent of a card, and `requests.nvidia.com/gpu`.',
  *check(index, target) {
    const platforms = platformsOf(index, target);
    const quotas = index.resources.filter(
      (each) => each.kind === 'ResourceQuota' && each.group === '' && !index.replaced.has(each),
    );
    for (const hard of quotas.map((quota) => quota.get('spec', 'hard'))) {
      for (const key of hard.keys) {
        const name = key.replace(/^(limits|requests)\./, '');
        const platform = platforms.find(({ meanings }) => meanings.has(name)) ?? platforms[0];
        if (platform) yield* entryFaults(platform, hard, key, name);
      }
    }
  },
};

/** The key under which a resource is counted. A percentage and a priority have none. */
function countedKey({ treatment }: Platform, { device, role }: Meaning): string | undefined {
  if (role !== 'count' && role !== 'memory' && role !== 'cores') return undefined;
  const isHamis = role !== 'count' && (treatment.quotaVendors === 'all' || treatment.quotaVendors === device.vendor);
  return `${isHamis ? 'limits' : 'requests'}.${device.names[role]}`;
}

function* entryFaults(platform: Platform, hard: Field, key: string, name: string): Iterable<Problem> {
  const at = hard.get(key);
  const subject = `${at.owner} has ${formatAsk({ name: key, at })}`;
  const warning = (rest: string, remedy: string): Problem => ({
    severity: 'warning',
    at,
    message: `${subject}${rest}.`,
    remedy,
  });
  const meaning = platform.meanings.get(name);
  if (!meaning) {
    const isOthers = defaultMeaningOf(name) !== undefined && isOfferedByOtherPlugins(name);
    const unknown = platform.knowsNames && !isOthers ? explainUnknownResource(name, platform) : undefined;
    const meant = platform.meanings.get(unknown?.instead ?? '');
    const right = meant && countedKey(platform, meant);
    if (unknown) yield warning(`, so it counts ${name}, ${unknown.but}`, right ? `Write ${right}.` : unknown.remedy);
    return;
  }
  const { device, role } = meaning;
  const right = countedKey(platform, meaning);
  const remedy = `Write ${right ?? countedKey(platform, { device, role: 'memory' })}.`;
  const ask = { name: key, at, amount: amountOf(at.value) };
  if (role === 'memory' && (mibOf(device, ask) ?? 0) >= IMPOSSIBLE_QUOTA_MIB) {
    yield warning(', which is read as that many MiB and is never reached', memoryRemedy(device, ask));
  } else if (key === right) {
    if (ask.amount !== 0 || key.startsWith('requests.') || platform.treatment.enforcesZeroQuota) return;
    yield warning(`, which HAMi 2.${platform.minor} reads as no limit`, `Write requests.${device.names.count}: 0.`);
  } else if (!key.startsWith('requests.')) {
    // Beside the key that is counted, another does no harm.
    if (!hard.get(right ?? '').exists) yield warning(', which neither Kubernetes nor HAMi counts', remedy);
  } else if (right && !hard.get(right).exists && !isOfferedByOtherPlugins(name)) {
    const message = `${subject}. Kubernetes adds up the numbers as written, so a pod that leaves ${name} out, or takes several cards, is not counted in full.`;
    yield { severity: 'info', at, message, remedy };
  }
}
