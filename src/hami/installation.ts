import { InvalidSettingsError } from '../settings/report';
import { AnyRows, Filled, Given, withDefaults } from '../settings/setting';
import { validate } from '../settings/validate';
import { defined, valueAt } from '../util/data';
import { memoize, once } from '../util/maps';
import { ALL_SETTINGS, hamiSettings } from './all-settings';
import { NodeAgent, refuseOwnLabels } from './common/resolve';
import { checkExistingServiceAccounts } from './common/service-accounts';
import type { Component, Install } from './component';
import { COMPONENTS } from './components';
import type { Context, HamiReport } from './context';
import { withOnlyVendors } from './devices/only';
import { resolveNames } from './names';
import { overPreset } from './presets';
import { lacks } from './releases';
import { generalSettings } from './settings';
import { resolveHamiVersion, resolveKubeVersion, versionIn, withoutLacking } from './versions';

type Components = typeof COMPONENTS;
type Parts = Install & { readonly [Name in keyof Components]: ReturnType<Components[Name]['resolve']> };

/** What each component's `add` gave. */
export type Built = {
  readonly [Name in keyof Components]: Components[Name] extends { add: (...args: never[]) => infer Made }
    ? Made
    : undefined;
};

/** The compiler checks here that the list supplies whatever a component says it needs. */
export const COMPONENT_LIST = Object.entries<Component<Parts, Built>>(COMPONENTS);

/** Every fact of one install, checked and stated once. A component that is switched off is undefined. */
export interface Installation extends Parts {
  /** The values themselves name the namespace, so it does not follow a Helm release's. */
  readonly fixedNamespace?: boolean;
  /** The valid props that it was resolved from, the preset's included. */
  readonly props: ValidProps;
}

type ValidProps = Given<typeof hamiSettings.rows>;

export interface ResolveOptions {
  readonly defaultNamespace?: string;
  readonly allowUnknownKeys?: boolean;
}

/** Checks the props and fills in the defaults. Throws an `InvalidSettingsError` with all that is wrong. */
export function resolveInstallation(input: unknown, report: HamiReport, options: ResolveOptions = {}): Installation {
  const { defaultNamespace = 'kube-system', allowUnknownKeys = false } = options;
  const withPreset = overPreset(withOnlyVendors(validProps(input, report, allowUnknownKeys), report));
  report.waive(withPreset.checks?.waivers ?? []);
  const kube = resolveKubeVersion(withPreset, report);
  const { release, hamiVersion } = resolveHamiVersion(withPreset, report);
  const props = withoutLacking(withPreset, ALL_SETTINGS, release, report);
  const general = withDefaults(generalSettings, props, (row) => lacks(release, row));
  const names = resolveNames(general, report);
  const facts = { kube, release, hamiVersion, namespace: general.namespace ?? defaultNamespace, names, general };

  const given = <Inner extends AnyRows>({ rows }: { rows: Inner }): Given<Inner> =>
    (valueAt(props, pathOf(rows)) ?? {}) as Given<Inner>;
  const filled = memoize((rows: AnyRows) => withDefaults(rows, given({ rows }), (row) => lacks(release, row)));
  const settings = <Inner extends AnyRows>({ rows }: { rows: Inner }): Filled<Inner> => filled(rows) as Filled<Inner>;
  const context: Context = { ...facts, report, input, given, settings };

  refuseOwnLabels(context, 'labels', general.labels);
  const parts = { ...resolveParts(context), ...facts };
  checkExistingServiceAccounts(context, [parts.scheduler, ...parts.agents]);
  for (const [, component] of COMPONENT_LIST) component.check?.(parts, report);
  report.throwIfFailed();
  return { ...parts, props, hamiVersion: versionIn(parts.scheduler.extender.image.tag, release) ?? hamiVersion };
}

function validProps(input: unknown, report: HamiReport, allowUnknownKeys: boolean): ValidProps {
  const { value, faults } = validate(hamiSettings.is, defined(input ?? {}));
  for (const { path, message, unknownKey } of faults) {
    if (unknownKey && allowUnknownKeys) report.warn('unknown-key', path, message);
    else report.drop(path, message);
  }
  if (value === undefined) throw new InvalidSettingsError(report.notices);
  return value as ValidProps;
}

const SECTION_PATHS = new Map(ALL_SETTINGS.map(({ row, prop }) => [row.rows, prop.split('.')]));

function pathOf(rows: AnyRows): string[] {
  const path = SECTION_PATHS.get(rows);
  if (path === undefined) throw new Error("This section is not among any listed component's settings.");
  return path;
}

/** A component is resolved when it is first read, so the list's order is free to be the order of applying. */
function resolveParts(context: Context): Parts {
  const parts = {} as Parts;
  const define = (name: string, resolve: () => unknown): void => {
    Object.defineProperty(parts, name, { enumerable: true, get: once(resolve) });
  };
  for (const [name, component] of COMPONENT_LIST) define(name, () => component.resolve(context, parts));
  define('agents', () =>
    COMPONENT_LIST.flatMap(([name, { nodeAgent }]) => (nodeAgent && (Reflect.get(parts, name) as NodeAgent)) || []),
  );
  return parts;
}
