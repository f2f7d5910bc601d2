import { parseKubeVersion } from '../../manifest/kube-version';
import type { Context } from '../context';
import { resolveImage } from '../common/resolve-image';
import { Container, Generated, resolveContainer } from '../common/resolve';
import { ALIYUN, ImageSources } from '../common/images';
import { kubeSchedulerSettings, schedulerSettings } from './settings';

export interface KubeScheduler extends Container {
  /** Where it serves its health. */
  readonly port: number;
}

const PATH = 'scheduler.kubeScheduler';

export const USUAL_PORT = 10259;
/** On a control-plane node, the cluster's own scheduler has the usual port. */
const HOST_NETWORK_PORT = 10359;

const SOURCES: ImageSources = [
  { registry: 'registry.k8s.io', repository: 'kube-scheduler' },
  { ...ALIYUN, repository: 'google_containers/kube-scheduler' },
];

const GENERATED: Generated = {
  '--config': undefined,
  '--secure-port': undefined,
  '--scheduler-name': 'scheduler.name',
  '--leader-elect': 'scheduler.leaderElection',
  '--leader-elect-resource-name': 'scheduler.name',
  '--leader-elect-resource-namespace': 'namespace',
};

export function resolveKubeScheduler(context: Context): KubeScheduler | undefined {
  const { report, kube, release } = context;
  const settings = context.settings(kubeSchedulerSettings);
  if (!settings.enabled) {
    report.unused(PATH, context.given(kubeSchedulerSettings), 'kube-scheduler is switched off');
    const reach = release.separateListeners ? ', which listens on loopback unless you pass it --extender-bind' : '';
    report.warn(
      'no-scheduler',
      `${PATH}.enabled`,
      `Accelerator pods stay Pending until a scheduler of yours calls HAMi's extender${reach}.`,
    );
    return undefined;
  }

  const image = resolveImage(context, PATH, SOURCES, settings.image, kube.tag);
  const minor = parseKubeVersion(image.tag.replace(/@.*/, ''))?.minor;
  const fix = "Remove the tag, and it follows the cluster's version.";
  if (image.published && image.ownTag && !/^v1\.\d+\.\d+/.test(image.tag)) {
    report.error(`${PATH}.image.tag`, `${image.reference} does not exist: its tags are like v1.34.3. ${fix}`);
  } else if (minor !== undefined && minor > kube.minor) {
    report.error(
      `${PATH}.image.tag`,
      `kube-scheduler ${image.tag} must not be newer than the API server, ${kube.tag}. ${fix}`,
    );
  } else if (minor !== undefined && minor < kube.minor - 1 && Number.isFinite(kube.minor)) {
    report.warn(
      'old-kube-scheduler',
      `${PATH}.image.tag`,
      `kube-scheduler ${image.tag} is too old for the API server ${kube.tag}: it may lag by one minor version. ${fix}`,
    );
  }
  return {
    ...resolveContainer(context, PATH, settings, { ...image, follows: 'cluster' }, GENERATED),
    port: context.settings(schedulerSettings).hostNetwork ? HOST_NETWORK_PORT : USUAL_PORT,
  };
}
