import type { Setting } from '../../../manifest/container';
import { describeValue } from '../../../manifest/shape';
import type { Container } from '../../../manifest/workload';
import { Component, componentOf, containersOf } from '../../hami/components';
import { KNOWN_MINORS, versionOf } from '../../hami/version';
import type { Problem, Rule } from '../../rule';

interface Accepted {
  readonly wanted: string;
  readonly fits: (value: string) => boolean;
  /** The program starts with any value, and then falls back to a default of its own. */
  readonly isUnvalidated?: boolean;
  /** A later release may have more choices. */
  readonly isChoice?: boolean;
}

function oneOf(...choices: string[]): Accepted {
  return { wanted: `one of ${choices.join(', ')}`, fits: (value) => choices.includes(value), isChoice: true };
}

function someOf(...choices: string[]): Accepted {
  const fits = (value: string): boolean => value.split(',').every((item) => choices.includes(item.trim()));
  return { wanted: `one or more of ${choices.join(', ')}`, fits, isChoice: true };
}

function matching(pattern: RegExp, wanted: string): Accepted {
  return { wanted, fits: (value) => pattern.test(value) };
}

const BOOLEAN = matching(/^(1|t|T|true|True|TRUE|0|f|F|false|False|FALSE)$/, 'true or false');
const DURATION = matching(
  /^[-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|\u00b5s|ms|s|m|h))+)$/,
  'a duration with a unit, such as 5m',
);
const INTEGER = matching(/^[-+]?\d\w*$/, 'a whole number');
const NUMBER: Accepted = { wanted: 'a number', fits: (value) => !Number.isNaN(Number(value)) };
const FIRST_GPU_POLICIES = ['binpack', 'spread', 'topology-aware'];

function flagsOf(component: Component | undefined, minor: number): Readonly<Record<string, Accepted>> {
  if (component === 'plugin') {
    return {
      'mig-strategy': oneOf('none', 'single', 'mixed'),
      'device-list-strategy': someOf('envvar', 'volume-mounts', 'cdi-annotations', 'cdi-cri'),
      'device-id-strategy': oneOf('uuid', 'index'),
      'device-discovery-strategy': oneOf('auto', 'nvml', 'tegra'),
      'disable-core-limit': BOOLEAN,
      'pass-device-specs': BOOLEAN,
      'gdrcopy-enabled': BOOLEAN,
      'gds-enabled': BOOLEAN,
      'mofed-enabled': BOOLEAN,
      'report-node-capacity': BOOLEAN,
    };
  }
  if (component === 'monitor') return { 'legacy-metrics': BOOLEAN };
  const gpuPolicy = minor < 10 ? oneOf(...FIRST_GPU_POLICIES) : someOf(...FIRST_GPU_POLICIES, 'mutex', 'numa');
  return {
    'node-scheduler-policy': { ...oneOf('binpack', 'spread'), isUnvalidated: true },
    'gpu-scheduler-policy': { ...gpuPolicy, isUnvalidated: true },
    'force-overwrite-default-scheduler': BOOLEAN,
    'leader-elect': BOOLEAN,
    'legacy-metrics': BOOLEAN,
    'node-lock-timeout': DURATION,
    'node-lock-retry-timeout': DURATION,
    'kube-qps': NUMBER,
    'kube-burst': INTEGER,
    'kube-timeout': INTEGER,
    'node-affinity-score-weight': NUMBER,
  };
}

export const flagValue: Rule = {
  id: 'flag-value',
  topic: 'HAMi',
  summary: "A flag or variable of HAMi's has a value that the program does not accept",
  why: "HAMi's chart passes values through unchecked. The program then exits at start, or for a scheduling policy falls back to its default without a word.",
  severities: {
    error: 'when the program exits',
    warning: 'for a scheduling policy, or for a choice that a newer HAMi may know',
  },
  fix: 'Use one of the values that the message lists.',
  *check(index) {
    for (const container of containersOf(index, 'extender', 'plugin', 'monitor')) {
      const { minor } = versionOf(container);
      if (minor < KNOWN_MINORS.oldest) continue;
      for (const [flag, accepted] of Object.entries(flagsOf(componentOf(container), minor))) {
        const [name, setting] = settingOf(container, flag, accepted);
        if (setting?.value && !accepted.fits(setting.value)) yield problem(name, setting, accepted, minor);
      }
    }
  },
};

/** The plugin reads each flag from a variable too. */
function settingOf(container: Container, name: string, accepted: Accepted): [name: string, setting?: Setting] {
  const flag = container.flag(name);
  if (flag) return [`--${name}`, flag.isBare && accepted === BOOLEAN ? undefined : flag];
  const variable = name.toUpperCase().replaceAll('-', '_');
  return [variable, componentOf(container) === 'plugin' ? container.env(variable) : undefined];
}

function problem(name: string, { at, value }: Setting, accepted: Accepted, minor: number): Problem {
  const mayBeNew = accepted.isChoice && minor > KNOWN_MINORS.newest;
  const outcome = accepted.isUnvalidated ? 'HAMi uses another policy without a word' : 'the program exits at start';
  return {
    severity: accepted.isUnvalidated || mayBeNew ? 'warning' : 'error',
    at,
    message: `${name} is ${describeValue(value)}, ${mayBeNew ? `which HAMi 2.${KNOWN_MINORS.newest} does not know` : `so ${outcome}`}.`,
    remedy: `Give ${accepted.wanted}.`,
  };
}
