import { readFileSync } from 'node:fs';
import type { HamiProps } from '../hami/props';
import { InvalidSettingsError, Notice, printWarning, waives } from '../settings/report';
import { resolveValues } from './resolve';
import { readValuesFile, ValuesFile } from './values-file';

export interface PropsFromValuesOptions {
  /**
   * The cluster's version, as `--kube-version` takes it.
   * @default - the values' own `kubeVersion`; one of the two is required
   */
  readonly kubeVersion?: string;
  /**
   * As `--hami-version`.
   * @default - the values' own `hamiVersion` or image tag
   */
  readonly hamiVersion?: string;
  /**
   * As `--release`.
   * @default - that of a HelmRelease or an Application among the files
   */
  readonly release?: string;
  /**
   * As `--namespace`.
   * @default - that of a HelmRelease or an Application among the files
   */
  readonly namespace?: string;
  /**
   * Receives each warning and notice about keys and files. `Hami` tells those about the props.
   * @default - prints warnings to standard error
   */
  readonly onNotice?: (notice: Notice) => void;
}

const GIVEN = ['kubeVersion', 'hamiVersion', 'release', 'namespace'] as const;

/**
 * The props that Helm values stand for, read and merged as `synth -f` does. Each source is a file's path or the values
 * themselves, and later ones win. Throws an `InvalidSettingsError` that names each wrong key, with its file and line.
 */
export function propsFromValues(
  sources: string | object | readonly (string | object)[],
  options: PropsFromValuesOptions = {},
): HamiProps {
  const given = GIVEN.flatMap((prop) => (options[prop] ? [[prop, { subject: prop, text: options[prop] }]] : []));
  const resolved = resolveValues({ files: [sources].flat().map(read), given: Object.fromEntries(given) });
  const { aboutValues } = resolved;
  const props = resolved.props as HamiProps;

  const waivers = props.checks?.waivers ?? [];
  for (const notice of aboutValues) {
    if (!waivers.some((waiver) => waives(waiver, notice))) (options.onNotice ?? printWarning)(notice);
  }
  // `Hami` never sees these notices, and would call their waivers unused.
  const left = waivers.filter((waiver) => {
    const spentHere = aboutValues.filter((notice) => waives(waiver, notice)).length;
    return spentHere === 0 || resolved.report.countWaived(waiver) > spentHere;
  });
  return left.length === waivers.length ? props : { ...props, checks: { ...props.checks, waivers: left } };
}

function read(source: string | object, index: number): ValuesFile {
  if (typeof source !== 'string') return readValuesFile(`values[${index}]`, Buffer.from(JSON.stringify(source)));
  try {
    return readValuesFile(source, readFileSync(source));
  } catch (error) {
    const message = `Cannot be read: ${(error as Error).message}. Give the path of a values file.`;
    throw new InvalidSettingsError([{ severity: 'error', subject: '', location: source, message }]);
  }
}
