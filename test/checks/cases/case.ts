import type { CheckOptions, Severity } from '../../../src';
import type { Base, Render } from '../renders';

export interface Case {
  name: string;
  /** What the rule must say after the change. Without it, the case is a near miss and the rule must stay quiet. */
  finds?: { severity: Severity; message: RegExp };
  change(render: Render): unknown;
  base?: Base;
  options?: CheckOptions;
}

type Setting = Pick<Case, 'base' | 'options'>;

function finding(severity: Severity) {
  return (name: string, message: RegExp, change: Case['change'], setting?: Setting): Case => ({
    name,
    finds: { severity, message },
    change,
    ...setting,
  });
}

export const [error, warning, info] = [finding('error'), finding('warning'), finding('info')];

export function quiet(name: string, change: Case['change'], setting?: Setting): Case {
  return { name, change, ...setting };
}

export type Cases = Record<string, Case[]>;

export const ON_2_10: Setting = { base: 'HAMi 2.10' };
export const REFIT: Setting = { base: 'refit' };
export const CERT_MANAGER: Setting = { base: 'cert-manager' };
export const FENCED: Setting = { base: 'network policy' };
export const MOCK: Setting = { base: 'mock' };

export function onKubernetes(kubeVersion: string): Setting {
  return { options: { kubeVersion } };
}
