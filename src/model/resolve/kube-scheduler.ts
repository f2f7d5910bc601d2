import { parseKubeVersion } from '../../manifest/kube-version';
import { PORTS } from '../ports';
import type { Context } from './context';
import { resolveImage } from './image';
import { Container, resolveContainer } from './workload';

export interface KubeScheduler extends Container {
  /** Where it serves its health. */
  readonly port: number;
}

const PATH = 'scheduler.kubeScheduler';

const GENERATED = {
  '--config': undefined,
  '--secure-port': undefined,
  '--scheduler-name': 'scheduler.name',
  '--leader-elect': 'scheduler.leaderElection',
  '--leader-elect-resource-name': 'scheduler.name',
  '--leader-elect-resource-namespace': 'namespace',
};

export function resolveKubeScheduler(context: Context): KubeScheduler | undefined {
  const { props, report, kube, release } = context;
  const given = props.scheduler?.kubeScheduler ?? {};
  if (given.enabled === false) {
    report.unused(PATH, given, 'kube-scheduler is switched off');
    const reach = release.separateListeners ? ', which listens on loopback unless you pass it --extender-bind' : '';
    report.warn(
      `${PATH}.enabled`,
      `Accelerator pods stay Pending until a scheduler of yours calls HAMi's extender${reach}.`,
    );
    return undefined;
  }

  const image = resolveImage(context, `${PATH}.image`, 'kubeScheduler', given.image, kube.tag);
  const minor = parseKubeVersion(image.tag.replace(/@.*/, ''))?.minor;
  const fix = "Remove the tag, and it follows the cluster's version.";
  if (image.published && given.image?.tag && !/^v1\.\d+\.\d+/.test(image.tag)) {
    report.error(`${PATH}.image.tag`, `${image.reference} does not exist: its tags are like v1.34.3. ${fix}`);
  } else if (minor !== undefined && minor > kube.minor) {
    report.error(
      `${PATH}.image.tag`,
      `kube-scheduler ${image.tag} must not be newer than the API server, ${kube.tag}. ${fix}`,
    );
  } else if (minor !== undefined && minor < kube.minor - 1 && Number.isFinite(kube.minor)) {
    report.warn(
      `${PATH}.image.tag`,
      `kube-scheduler ${image.tag} is too old for the API server ${kube.tag}: it may lag by one minor version. ${fix}`,
    );
  }
  return {
    ...resolveContainer(context, PATH, given, image, GENERATED),
    port: props.scheduler?.hostNetwork ? PORTS.kubeSchedulerOnHost : PORTS.kubeScheduler,
  };
}
