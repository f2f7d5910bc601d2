import { Command, InvalidArgumentError, Option } from 'commander';
import { EXIT, Failure } from './io';

export interface FleetOptions {
  readonly fleet?: string;
  readonly cluster?: string;
  readonly allowUnknownKeys?: boolean;
  readonly strict?: boolean;
}

/** The flags that describe an install. */
export interface InputOptions extends FleetOptions {
  readonly values?: readonly string[];
  readonly set?: readonly string[];
  readonly setString?: readonly string[];
  readonly setJson?: readonly string[];
  readonly setFile?: readonly string[];
  readonly setLiteral?: readonly string[];
  readonly release?: string;
  readonly namespace?: string;
  readonly kubeVersion?: string;
  readonly hamiVersion?: string;
  readonly manifests?: string;
}

type Flag = keyof InputOptions;

/** What a fleet file says for each of its clusters. */
const PER_CLUSTER: readonly Flag[] = [
  'values',
  'set',
  'setString',
  'setJson',
  'setFile',
  'setLiteral',
  'release',
  'namespace',
  'kubeVersion',
  'hamiVersion',
];

function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description}; repeatable`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);
}

/** Commander would keep the last one in silence. */
function once(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it only once.');
  return value;
}

export function withInputs(command: Command): Command {
  return withFleet(
    command
      .addOption(
        repeatable('-f, --values <file>', 'values, a HelmRelease, Application or HelmChart, or - for standard input'),
      )
      .addOption(repeatable('--set <key=value>', 'a value, as for Helm'))
      .addOption(repeatable('--set-string <key=value>', 'a value that stays a string'))
      .addOption(repeatable('--set-json <key=json>', 'a value in JSON'))
      .addOption(repeatable('--set-file <key=path>', "a file's content as a value"))
      .addOption(repeatable('--set-literal <key=value>', 'one string, with no escapes or lists'))
      .option('--release <name>', 'the release name (default: hami)')
      .option('-n, --namespace <name>', 'the namespace (default: kube-system)')
      .option('--kube-version <version>', "the cluster's version; required unless the values give kubeVersion")
      .option('--hami-version <version>', "2.9, 2.10 or 2.11 (default: that of the image's tag, else 2.11.0)"),
  );
}

export function withCluster(command: Command): Command {
  return command.option('--cluster <name>', 'only this cluster of a fleet', once);
}

export function withFleet(command: Command): Command {
  return withCluster(command.option('--fleet <file>', 'a file that gives the values of many clusters'))
    .option('--allow-unknown-keys', 'warn about unknown keys instead of refusing them')
    .hook('preAction', () => {
      const { fleet, cluster, manifests, against } = command.opts();
      if (fleet !== undefined) refuseBeside(command, PER_CLUSTER, '--fleet. Put it in the fleet file');
      if (cluster !== undefined && (fleet ?? manifests ?? against) === undefined) {
        throw new Failure(EXIT.unusable, '--cluster picks a cluster of a fleet. Add --fleet FILE.');
      }
    });
}

/** `kept` are the flags that still mean something for manifests that are already rendered. */
export function withManifests(command: Command, kept: readonly Flag[] = []): Command {
  const barred = [...PER_CLUSTER, 'fleet', 'allowUnknownKeys'] as const;
  return command
    .option('--manifests <path>', 'rendered manifests in place of values: a file, a folder, or -', once)
    .hook('preAction', () => {
      if (command.opts().manifests === undefined) return;
      const others = barred.filter((flag) => !kept.includes(flag));
      refuseBeside(command, others, '--manifests, which are already rendered. Leave one out');
    });
}

function refuseBeside(command: Command, flags: readonly string[], otherAndFix: string): void {
  const stray = command.options.find(
    (option) => flags.includes(option.attributeName()) && option.attributeName() in command.opts(),
  );
  if (stray) throw new Failure(EXIT.unusable, `${stray.long} cannot be used with ${otherAndFix}.`);
}

export function needsOneCluster(what: string): Failure {
  return new Failure(EXIT.unusable, `${what} is for one cluster, not a whole fleet. Add --cluster NAME.`);
}
