import { Command, InvalidArgumentError, Option } from 'commander';
import { parseExternal } from '../../checks/external';
import type { ExternalObject, Waiver } from '../../checks/options';
import { HOW_TO_FIND_KUBE_VERSION } from '../../manifest/kube-version';
import type { ReportFlags } from '../check';
import { withCluster } from '../inputs';
import { EXIT, Failure, Io } from '../io';

interface Flags extends ReportFlags {
  readonly kubeVersion?: string;
  readonly hamiVersion?: string;
  readonly external?: ExternalObject[];
  readonly waive?: Waiver[];
}

export function registerCheck(program: Command, io: Io): void {
  withCluster(program.command('check'))
    .description(
      'Check that the links between Kubernetes objects hold, in any manifests. A fleet is checked cluster by cluster.',
    )
    .argument('<path...>', 'YAML or JSON files, folders of them, or - for standard input')
    .addOption(
      new Option('--format <format>', 'the form of the report').choices(['text', 'json', 'sarif']).default('text'),
    )
    .option('--strict', 'exit 1 on warnings too')
    .option('--kube-version <version>', "the cluster's version (default: that of a kube-scheduler image in the input)")
    .option(
      '--hami-version <version>',
      "check pods and quotas against this HAMi's defaults, when the input has no install",
    )
    .option(
      '--external <Kind/[namespace/]name>',
      'an object that is made elsewhere; repeat it, or use commas',
      addExternal,
    )
    .option('--waive <rule=reason>', "accept a rule's findings; repeatable", addWaiver)
    .addHelpText('after', '\nExample:\n  helm template hami hami-charts/hami -n kube-system | cdk8s-hami check -')
    .action((paths: string[], flags: Flags) => runCheck(paths, flags, io));
}

function addExternal(text: string, earlier: ExternalObject[] = []): ExternalObject[] {
  const added = text.split(',').map((entry) => {
    const external = parseExternal(entry);
    if (!external) throw new InvalidArgumentError('Write Kind/name or Kind/namespace/name, as in Secret/hami-tls.');
    return external;
  });
  return [...earlier, ...added];
}

function addWaiver(text: string, earlier: Waiver[] = []): Waiver[] {
  const [, rule, reason] = /^([^=]+)=(.*\S.*)$/s.exec(text) ?? [];
  if (!rule || !reason) throw new InvalidArgumentError('A waiver needs a reason: write RULE=REASON.');
  return [...earlier, { rule, reason }];
}

async function runCheck(paths: readonly string[], flags: Flags, io: Io): Promise<void> {
  const [{ check }, { kubeMinorOf }, { hamiMinorOf, KNOWN_VERSIONS }] = await Promise.all([
    import('../check'),
    import('../../checks/target'),
    import('../../checks/hami/workloads/platform'),
  ]);
  const { kubeVersion, hamiVersion, external, waive: waivers } = flags;
  if (kubeVersion !== undefined && kubeMinorOf(kubeVersion) === undefined) {
    const message = `--kube-version "${kubeVersion}" is not a version such as v1.34.3. ${HOW_TO_FIND_KUBE_VERSION}.`;
    throw new Failure(EXIT.unusable, message);
  }
  if (hamiVersion !== undefined && hamiMinorOf(hamiVersion) === undefined) {
    throw new Failure(EXIT.unusable, `--hami-version "${hamiVersion}" is not known. Give one of ${KNOWN_VERSIONS}.`);
  }
  await check(paths, { kubeVersion, hamiVersion, external, waivers }, flags, io);
}
