import type { Field } from '../manifest/field';
import type { KubeObject } from '../manifest/object';
import { Resource } from '../manifest/resource';
import { isRecord } from '../util/data';

const INSTALLERS = ['helm', 'kubectl-client-side-apply'];
const INSTALL_LABELS = ['f:app.kubernetes.io/instance', 'f:app.kubernetes.io/managed-by'];

function managersOf(live: KubeObject): Field[] {
  return new Resource(live).get('metadata', 'managedFields').items.filter((entry) => !entry.get('subresource').exists);
}

function isInstaller(entry: Field): boolean {
  const labels = entry.get('fieldsV1', 'f:metadata', 'f:labels');
  return INSTALLERS.includes(entry.get('manager').text ?? '') || INSTALL_LABELS.some((key) => labels.get(key).exists);
}

/** The field managers that put an object there, unlike those that added to it later, as a CA injector does. */
export function installersOf(live: KubeObject): { name: string; appliesServerSide: boolean }[] {
  return managersOf(live)
    .filter(isInstaller)
    .map((entry) => ({
      name: entry.get('manager').text ?? '',
      appliesServerSide: entry.get('operation').text === 'Apply',
    }));
}

/** A generated object with the fields that others have added to the live one, which an apply leaves alone. */
export function withOthersFields(generated: KubeObject, live: KubeObject): KubeObject {
  return managersOf(live)
    .filter((entry) => !isInstaller(entry))
    .reduce<unknown>((object, entry) => carry(object, live, entry.get('fieldsV1')), generated) as KubeObject;
}

/** `owned` is a node of a manager's field set: `f:NAME` is a field, `k:KEYS` a list's item and `v:VALUE` a set's. */
function carry(target: unknown, live: unknown, owned: Field): unknown {
  const children = owned.entries.filter(([key]) => key !== '.');
  if (children.length === 0) return target ?? live;
  if (Array.isArray(live)) return carryItems(Array.isArray(target) ? target : [], live, children);
  if (!isRecord(live)) return target;
  const result = new Map(Object.entries(isRecord(target) ? target : {}));
  for (const [key, child] of children) {
    const name = key.slice('f:'.length);
    const value = carry(result.get(name), live[name], child);
    if (value !== undefined) result.set(name, value);
  }
  return Object.fromEntries(result);
}

function carryItems(target: readonly unknown[], live: readonly unknown[], owned: [string, Field][]): unknown[] {
  const result = [...target];
  for (const [key, child] of owned) {
    const wanted: unknown = JSON.parse(key.slice('k:'.length));
    // A key's field that an item leaves out, such as a port's protocol, has its default.
    const isWanted = (item: unknown): boolean =>
      isRecord(wanted) && isRecord(item)
        ? Object.entries(wanted).every(([name, value]) => (item[name] ?? value) === value)
        : item === wanted;
    const [at, item] = [result.findIndex(isWanted), live.find(isWanted)];
    if (at >= 0) result[at] = carry(result[at], item, child);
    else if (item !== undefined && (child.get('.').exists || child.keys.length === 0)) result.push(item);
  }
  return result;
}
