import { valueAt, without, Json } from '../util/data';
import { Notice, Report, steps } from '../settings/report';
import { validate } from '../settings/validate';
import type { Path } from '../util/path';
import { LIVE_KEYS } from './keys/live';
import { placeOfKey } from './naming';
import type { Setting } from './settings';

/** Props on their way from merged values to the model, which validates them. */
export class Draft {
  props: unknown = {};
  private readonly values = new Map<string, Json>();

  constructor(
    merged: ReadonlyMap<string, Json>,
    private readonly settings: readonly Setting[],
    readonly report: Report,
  ) {
    for (const [key, value] of merged) {
      const { prop = '', own } = LIVE_KEYS[key] ?? {};
      // No prop will vouch for a key that is only derived from.
      const faults = own ? validate(own.schema, value).faults : [];
      for (const { path, message } of faults) this.tell('error', key, message, path);
      if (faults.length === 0) this.values.set(key, value);
      if (!own) this.set(prop, value);
    }
  }

  value(key: string): Json | undefined {
    return this.values.get(key);
  }

  /** The keys that were given for props at or below this one. */
  keysOf(prop: string): string[] {
    return [...this.values.keys()].filter(
      (key) => !LIVE_KEYS[key]?.own && `${LIVE_KEYS[key]?.prop}.`.startsWith(`${prop}.`),
    );
  }

  get(prop: string): unknown {
    return valueAt(this.props, steps(prop));
  }

  set(prop: string, value: unknown): void {
    const names = prop.split('.');
    const last = names.pop() ?? '';
    const parent = names.reduce((map, name) => (map[name] ??= {}) as typeof map, this.props as Record<string, unknown>);
    parent[last] = value;
  }

  remove(prop: string): void {
    if (this.get(prop) !== undefined) this.props = without(this.props, steps(prop));
  }

  /** Takes back a key's prop, and the map that held it if that is empty now. */
  removeKey(key: string): void {
    const prop = LIVE_KEYS[key]?.prop ?? '';
    const parent = prop.slice(0, prop.lastIndexOf('.'));
    this.remove(prop);
    if (Object.keys(this.get(parent) ?? {}).length === 0) this.remove(parent);
  }

  /** A key as the user wrote it. */
  name(key: string): string {
    return placeOfKey(this.settings, key).subject;
  }

  tell(severity: Notice['severity'], key: string, message: string, inner?: Path): void {
    this.report.include([{ severity, ...placeOfKey(this.settings, key, inner), message }]);
  }
}
