import { distance } from 'fastest-levenshtein';

/** Longer words are cut, since the distance takes quadratic time. */
const MAX_LENGTH = 200;

/** The candidate that is spelt most like the word, however far. One that contains the word, or is in it, ranks higher. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = word.slice(0, MAX_LENGTH).toLowerCase();
  let best: { candidate: string; cost: number } | undefined;
  for (const candidate of candidates) {
    const offered = candidate.toLowerCase();
    const overlaps = offered.includes(wanted) || wanted.includes(offered);
    const cost = distance(wanted, offered) / (overlaps ? 3 : 1);
    if (best === undefined || cost < best.cost) best = { candidate, cost };
  }
  return best?.candidate;
}

/** Whether a word is likely a misspelling of the candidate, or its name with a little added or left out. */
export function isNear(word: string, candidate: string): boolean {
  const [wanted, offered] = [word.slice(0, MAX_LENGTH).toLowerCase(), candidate.toLowerCase()];
  const shorter = Math.min(wanted.length, offered.length);
  if (shorter >= 4 && offered.includes(wanted) && wanted.length >= offered.length / 2) return true;
  if (shorter >= 4 && wanted.includes(offered) && offered.length >= wanted.length * (2 / 3)) return true;
  // Two swapped letters are two edits, which would turn a short word into any other.
  return distance(wanted, offered) <= (shorter < 5 ? 1 : Math.max(2, shorter / 5));
}

/** The nearest candidate, if any is near enough to suggest. */
export function near(word: string, candidates: Iterable<string>): string | undefined {
  const close = [...candidates].filter((candidate) => isNear(word, candidate));
  return nearest(word, close);
}

/** A question to end a message with, if a candidate is near. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const candidate = near(word, candidates);
  return candidate && `Did you mean "${candidate}"?`;
}
