import { componentOf, containerIn, containersOf } from '../../hami/components';
import { installsOf } from '../../hami/installs';
import { KNOWN_MINORS } from '../../hami/version';
import type { Rule } from '../../rule';

const KNOWN = `2.${KNOWN_MINORS.oldest} to 2.${KNOWN_MINORS.newest}`;

/** Such as `2.10`. A private build's own numbering, such as `v1.4.0`, says nothing of HAMi's version. */
function releaseIn(text: string | undefined): string | undefined {
  return /^v?([23]\.\d+)\.\d+/.exec(text ?? '')?.[1];
}

function isKnown(release: string | undefined): boolean {
  const [major, minor = 0] = (release ?? '').split('.').map(Number);
  return major === 2 && minor >= KNOWN_MINORS.oldest && minor <= KNOWN_MINORS.newest;
}

export const hamiVersionUnknown: Rule = {
  id: 'hami-version-unknown',
  topic: 'HAMi',
  summary: 'An image is of a version of HAMi that the rules do not know',
  why: `The rules know the flags, config files and API calls of HAMi ${KNOWN}. For another version, a clean result means less.`,
  severities: {
    warning: 'by default',
    info: 'when the version label says that the manifests were written for a known version',
  },
  fix: "Read that version's release notes for changed flags and permissions, or waive this rule.",
  *check(index) {
    const told = new Set<string>();
    for (const { image, field, workload } of containersOf(index, 'extender', 'plugin', 'monitor')) {
      const release = releaseIn(image.tag);
      if (release === undefined || isKnown(release) || told.has(release)) continue;
      told.add(release);
      const label = workload.resource.get('metadata', 'labels', 'app.kubernetes.io/version').text;
      yield {
        severity: isKnown(releaseIn(label)) ? 'info' : 'warning',
        at: field.get('image'),
        message: `This is HAMi ${release}, and the rules know ${KNOWN}. Its flags, config and permissions are checked only in part.`,
      };
    }
  },
};

export const hamiVersionsMixed: Rule = {
  id: 'hami-versions-mixed',
  topic: 'HAMi',
  summary: 'One install runs several minor versions of HAMi',
  why: 'The scheduler, the plugin and the monitor share a device config, annotations and cache files, whose formats change between minor versions.',
  severities: { warning: 'always' },
  fix: 'Give all three the same tag, with `global.imageTag`.',
  *check(index) {
    for (const { extender, plugins } of installsOf(index)) {
      const monitors = plugins.flatMap(({ workload }) => containerIn(workload, 'monitor') ?? []);
      const containers = [extender, ...plugins, ...monitors].filter(({ image }) => releaseIn(image.tag));
      const [first] = containers;
      const other = containers.find(({ image }) => releaseIn(image.tag) !== releaseIn(first?.image.tag));
      if (first === undefined || other === undefined) continue;
      yield {
        severity: 'warning',
        at: other.field.get('image'),
        related: first.field.get('image'),
        message: `The ${componentOf(other)} is HAMi ${releaseIn(other.image.tag)}, but the ${componentOf(first)} is ${releaseIn(first.image.tag)}.`,
      };
    }
  },
};
