import { closest } from 'fastest-levenshtein';
import { componentOf, containersOf } from '../../hami/components';
import { FLAGS, FULLY_LISTED_MINORS, VERSIONED_FLAGS } from '../../hami/flags';
import { describeVersion, KNOWN_MINORS, misfitSeverity, versionOf } from '../../hami/version';
import type { Rule } from '../../rule';

const REQUIRED_FROM_2_11 = ['device-plugin-namespace', 'device-plugin-service-account'];

export const flagVersion: Rule = {
  id: 'flag-version',
  topic: 'HAMi',
  summary: "A flag does not fit the image's version of HAMi",
  why: 'The programs exit on a flag that they do not know, and the 2.11 extender exits without its two `--device-plugin-*` flags.',
  severities: {
    error: 'when the image tag shows the version',
    warning: 'when the version, or its list of flags, is in doubt',
  },
  fix: 'Use the image that the manifests were written for, or change the flag.',
  *check(index) {
    for (const container of containersOf(index, 'extender', 'plugin', 'monitor')) {
      const version = versionOf(container);
      const { minor, at: related } = version;
      const [component, severity] = [componentOf(container), misfitSeverity(version)];
      const who = `The ${component} of ${describeVersion(version)}`;
      const accepted = FLAGS.get(component) ?? [];
      for (const { name, at } of container.flags) {
        const { since = 0, until = Infinity } = VERSIONED_FLAGS.get(name) ?? {};
        if (minor < since || minor > until) {
          const history = minor > until ? `was removed after 2.${until}` : 'came with a later version';
          yield { severity, at, related, message: `${who} exits on --${name}, which ${history}.` };
        } else if (
          !accepted.includes(name) &&
          container.hasPlainCommand &&
          minor >= KNOWN_MINORS.oldest &&
          minor <= KNOWN_MINORS.newest
        ) {
          yield {
            severity: FULLY_LISTED_MINORS.includes(minor) ? severity : 'warning',
            at,
            related,
            message: `${who} is not known to take --${name}, and exits on a flag that it does not know.`,
            remedy: `Remove or correct the flag. The nearest is --${closest(name, accepted)}.`,
          };
        }
      }
      const required = component === 'extender' && minor >= 11 ? REQUIRED_FROM_2_11 : [];
      for (const name of required.filter((each) => (container.flag(each) ?? { value: '' }).value === '')) {
        const remedy = `Add --${name}, with the value of the device plugin's DaemonSet.`;
        yield { severity, at: container.commandField, related, message: `${who} exits without --${name}.`, remedy };
      }
    }
  },
};
