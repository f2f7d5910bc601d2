import { versionOf } from '../../../hami/version';
import { hamiMinorOf, KNOWN_VERSIONS, platformsOf } from '../../../hami/workloads/platform';
import { extendRule } from '../../../rule';
import { invalidSetting } from '../../generic/invalid-setting';

export const hamiVersionOption = extendRule(invalidSetting, {
  summary: 'A declaration of external objects, or a version that was given to the check, cannot be used',
  severities: {
    error: 'when it cannot be read',
    warning: 'when the objects hold an install of another version of HAMi, which wins',
  },
  *check(index, target) {
    const { hamiVersion } = target;
    if (hamiVersion === undefined) return;
    const given = hamiMinorOf(hamiVersion);
    if (given === undefined) {
      const remedy = `Give one of ${KNOWN_VERSIONS}.`;
      yield { severity: 'error', message: `"${hamiVersion}" is not a known version of HAMi.`, remedy };
      return;
    }
    for (const { install, minor } of platformsOf(index, target)) {
      if (!install || minor === given) continue;
      yield {
        severity: 'warning',
        at: versionOf(install.extender).at,
        message: `HAMi 2.${given} was given, but workloads are checked against this install of 2.${minor}.`,
        remedy: 'Give a version of HAMi only when the objects hold no install.',
      };
    }
  },
});
