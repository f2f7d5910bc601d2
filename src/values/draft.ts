import { valueAt, without, Json } from '../util/data';
import { KnownNotice, steps } from '../settings/report';
import { validate } from '../settings/validate';
import type { Path } from '../util/path';
import { LIVE_KEYS } from './keys/live';
import { placeOfKey } from './naming';
import type { Entry } from './entries';
import type { HamiPath } from '../hami/context';
import type { NoticeId } from '../settings/notice-ids';

/** Props on their way from merged values to `resolveInstallation`, which validates them. */
export class Draft {
  props: unknown = {};
  private readonly values = new Map<string, Json>();

  constructor(
    merged: ReadonlyMap<string, Json>,
    private readonly entries: readonly Entry[],
    private readonly notices: KnownNotice[],
  ) {
    for (const [key, value] of merged) {
      const { prop = '', own } = LIVE_KEYS[key] ?? {};
      // A derived key is copied to no prop, so it must be validated here.
      const faults = own ? validate(own.schema, value).faults : [];
      for (const { path, message } of faults) this.error(key, message, path);
      if (faults.length === 0) this.values.set(key, value);
      if (!own) this.set(prop as HamiPath, value);
    }
  }

  value(key: string): Json | undefined {
    return this.values.get(key);
  }

  /** The keys that were given for props at or below this one. */
  keysOf(prop: HamiPath): string[] {
    return [...this.values.keys()].filter(
      (key) => !LIVE_KEYS[key]?.own && `${LIVE_KEYS[key]?.prop}.`.startsWith(`${prop}.`),
    );
  }

  get(prop: HamiPath): unknown {
    return valueAt(this.props, steps(prop));
  }

  set(prop: HamiPath, value: unknown): void {
    const names = prop.split('.');
    const last = names.pop() ?? '';
    const parent = names.reduce((map, name) => (map[name] ??= {}) as typeof map, this.props as Record<string, unknown>);
    parent[last] = value;
  }

  remove(prop: HamiPath): void {
    if (this.get(prop) !== undefined) this.props = without(this.props, steps(prop));
  }

  /** Takes back a key's prop, and the map that held it if that is empty now. */
  removeKey(key: string): void {
    const prop = LIVE_KEYS[key]?.prop as HamiPath;
    const parent = prop.slice(0, prop.lastIndexOf('.')) as HamiPath;
    this.remove(prop);
    if (Object.keys(this.get(parent) ?? {}).length === 0) this.remove(parent);
  }

  /** A key as the user wrote it. */
  name(key: string): string {
    return placeOfKey(this.entries, key).subject;
  }

  error(key: string, message: string, inner?: Path): void {
    this.notices.push({ severity: 'error', ...placeOfKey(this.entries, key, inner), message });
  }

  warn(id: NoticeId, key: string, message: string): void {
    this.notices.push({ severity: 'warning', id, ...placeOfKey(this.entries, key), message });
  }

  note(id: NoticeId, key: string, message: string): void {
    this.notices.push({ severity: 'notice', id, ...placeOfKey(this.entries, key), message });
  }
}
