import { EXTENDER, PLUGIN, Render } from '../renders';
import { Cases, info, quiet, warning } from './case';

const tag = (container: string, name: string) => (r: Render) =>
  (r.container(container).image = `example.com/hami:${name}`);
const unlabelled = (name: string) => (r: Render) => {
  tag(EXTENDER, name)(r);
  delete r.find('Deployment', 'hami-scheduler').metadata.labels['app.kubernetes.io/version'];
};

export const HAMI_VERSIONS: Cases = {
  'hami-version-unknown': [
    warning('an older one', /HAMi 2\.6, and the rules know 2\.9 to 2\.11/, unlabelled('v2.6.0')),
    warning('a newer one', /HAMi 2\.12,/, unlabelled('v2.12.0-rc1')),
    info('a newer one under manifests for a known one', /HAMi 3\.0,/, tag(EXTENDER, 'v3.0.0')),
    quiet('the oldest known', unlabelled('v2.9.1')),
    quiet("a private build's own numbers", unlabelled('v1.4.0')),
  ],
  'hami-versions-mixed': [
    warning('an older plugin', /plugin is HAMi 2\.10, but the extender is 2\.11/, tag(PLUGIN, 'v2.10.0')),
    quiet('another patch release', tag(PLUGIN, 'v2.11.3')),
    quiet('a tag that is no version', tag(PLUGIN, 'nightly')),
  ],
};
