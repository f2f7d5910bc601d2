import { Command, Option } from 'commander';

/** The flags that describe an install. */
export interface InputOptions {
  readonly values?: readonly string[];
  readonly set?: readonly string[];
  readonly setString?: readonly string[];
  readonly release?: string;
  readonly namespace?: string;
  readonly kubeVersion?: string;
  readonly hamiVersion?: string;
  readonly allowUnknownKeys?: boolean;
}

function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description}; repeatable`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);
}

export function withInputs(command: Command): Command {
  return command
    .addOption(repeatable('-f, --values <file>', 'a values file, HelmRelease or Application, or - for standard input'))
    .addOption(repeatable('--set <key=value>', 'a value, as for Helm'))
    .addOption(repeatable('--set-string <key=value>', 'a value that is text'))
    .option('--release <name>', 'the release name (default: hami)')
    .option('-n, --namespace <name>', 'the namespace (default: kube-system)')
    .option('--kube-version <version>', "the cluster's version; required unless the values give kubeVersion")
    .option('--hami-version <version>', "2.10 or 2.11 (default: that of the image's tag, else 2.11.0)")
    .option('--allow-unknown-keys', 'warn about unknown keys instead of refusing them');
}
