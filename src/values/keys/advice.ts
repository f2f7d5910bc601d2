import { VENDOR_NAMES } from '../../hami/devices/vendors';
import { near, nearest } from '../../util/nearest';
import { RENAMED_KEYS } from './renamed';
import { KEY_NODES, KeyNode } from './tree';

/** What to do about an unknown key: a misspelling of one of its siblings, or the right name in the wrong place. */
export function adviceFor(parent: KeyNode, name: string): string | undefined {
  const written = [parent.key, name].filter(Boolean).join('.');
  if (KEY_NODES.has(written)) return 'A file takes no dotted keys. Nest them.';
  const match = nearSibling(parent, name) ?? namesake(written, name);
  const current = match && currentName(match);
  return match && `Did you mean ${match}${current ? `, now ${current}` : ''}?`;
}

function nearSibling({ children }: KeyNode, name: string): string | undefined {
  // In older keys such as dcuResourceName and mluResourceName, a slip of two letters is another vendor.
  const prefixOf = (key: string): string | undefined => /^([a-z]*?)resource/.exec(key.toLowerCase())?.[1];
  const prefix = prefixOf(name);
  const siblings = [...children.keys()].filter((key) => prefix === undefined || (prefixOf(key) ?? prefix) === prefix);
  return children.get(near(name, siblings) ?? '')?.key;
}

/** A key of the same name elsewhere. Another vendor's would be accepted, and would not do what was meant. */
function namesake(written: string, name: string): string | undefined {
  const vendor = vendorOf(written);
  const namesakes = [...KEY_NODES.keys()].filter((key) => `.${key}`.toLowerCase().endsWith(`.${name}`.toLowerCase()));
  // Outside any vendor's section, people mean NVIDIA.
  const fitting = namesakes.filter((key) => [vendor ?? 'nvidia', undefined].includes(vendorOf(key)));
  return nearest(written, vendor === undefined && fitting.length === 0 && namesakes.length === 1 ? namesakes : fitting);
}

function vendorOf(key: string): string | undefined {
  const [section, child] = (currentName(key) ?? key).split('.');
  if (section === 'devicePlugin') return 'nvidia';
  return section === 'devices' ? VENDOR_NAMES.find((vendor) => vendor === child) : undefined;
}

function currentName(key: string): string | undefined {
  return Object.hasOwn(RENAMED_KEYS, key) ? RENAMED_KEYS[key]?.renamedTo[0] : undefined;
}
