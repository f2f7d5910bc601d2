import { distance } from 'fastest-levenshtein';
import { nearest } from '../../../util/nearest';
import { defaultMeaningOf, isOfferedByOtherPlugins } from './devices';
import { describePlatform, Platform } from './platform';

const SHARE_WORDS = /mem|core|percent|vram|priority|util/i;

function domainOf(name: string): string {
  return name.slice(0, Math.max(name.indexOf('/'), 0)).toLowerCase();
}

function bareName(name: string): string {
  return name.slice(name.indexOf('/') + 1);
}

/** The known name that this one misspells. Short names differ in few letters even when both are real. */
export function misspelt(name: string, known: readonly string[]): string | undefined {
  const allowed = name.length > 20 ? 3 : name.length > 13 ? 2 : 1;
  const close = known.filter(
    (each) =>
      Math.abs(each.length - name.length) <= allowed && distance(each.toLowerCase(), name.toLowerCase()) <= allowed,
  );
  return close.find((each) => bareName(each) === bareName(name)) ?? nearest(name, close);
}

/** The resource of HAMi's that a name was probably meant to be. Nothing for the names of other devices. */
export function intendedResource(name: string, { meanings }: Platform): string | undefined {
  if (meanings.has(name)) return name;
  if (isOfferedByOtherPlugins(name)) return undefined;
  const [known, domain] = [[...meanings.keys()], domainOf(name)];
  if (domain === '') return known.find((each) => bareName(each) === name && /pu|cu/.test(name));
  const isInvented = domain === 'hami.io' || SHARE_WORDS.test(bareName(name));
  const siblings = known.filter((each) => domainOf(each) === (domain === 'hami.io' ? 'nvidia.com' : domain));
  return misspelt(name, known) ?? (isInvented ? bySense(bareName(name), siblings, meanings) : undefined);
}

function bySense(word: string, siblings: readonly string[], meanings: Platform['meanings']): string | undefined {
  const senses = { percentage: /mem.*(percent|ratio|fraction)/i, memory: /mem|vram/i, cores: /core|util/i };
  const [role] = Object.entries(senses).find(([, pattern]) => pattern.test(word)) ?? [];
  const alike = siblings.filter((each) => meanings.get(each)?.role === role);
  const candidates = alike.length > 0 ? alike : siblings;
  const best = nearest(word, candidates.map(bareName));
  return candidates.find((each) => bareName(each) === best);
}

/** Why HAMi does not know a resource that looks like one of its own. */
export interface UnknownResource {
  /** Completes "The container asks for NAME, ...". */
  readonly but: string;
  /** The name to use, when there is one. */
  readonly instead?: string;
  readonly remedy: string;
}

export function explainUnknownResource(name: string, platform: Platform): UnknownResource | undefined {
  const subject = describePlatform(platform);
  const usual = defaultMeaningOf(name);
  if (!usual) {
    const instead = intendedResource(name, platform);
    const remedy = `The nearest real name is ${instead}.`;
    return instead === undefined ? undefined : { but: `which ${subject} does not know`, instead, remedy };
  }
  const { device, role } = usual;
  const instead = platform.devices.find(({ id }) => id === device.id)?.names[role];
  if (instead) return { but: `which ${subject} calls ${instead}`, instead, remedy: `Write ${instead}.` };
  if (device.flag && platform.install && !platform.install.extender.booleanFlag(device.flag)) {
    const remedy = `Switch the vendor on in the install, which gives the extender --${device.flag}.`;
    return { but: `but its vendor is switched off in ${subject}`, remedy };
  }
  const others = platform.devices
    .filter(({ vendor }) => vendor === device.vendor)
    .flatMap(({ names }) => Object.values(names).filter((each) => each !== undefined));
  return others.length > 0
    ? { but: `which ${subject} does not know`, remedy: `The nearest real name is ${nearest(name, others)}.` }
    : {
        but: `but its vendor is switched off in ${subject}`,
        remedy: 'Switch the vendor on, in a version that has it.',
      };
}
