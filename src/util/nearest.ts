import { distance } from 'fastest-levenshtein';

/** The candidate that is spelt most like the word. One that contains the word, or is in it, counts as close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = word.slice(0, 200).toLowerCase();
  let best: { candidate: string; cost: number } | undefined;
  for (const candidate of candidates) {
    const offered = candidate.toLowerCase();
    const overlaps = offered.includes(wanted) || wanted.includes(offered);
    const cost = distance(wanted, offered) / (overlaps ? 3 : 1);
    if (best === undefined || cost < best.cost) best = { candidate, cost };
  }
  return best?.candidate;
}

/** The candidate that the word is likely a slip for, and nothing if none is near. */
export function near(word: string, candidates: Iterable<string>): string | undefined {
  return nearest(
    word,
    [...candidates].filter((one) => isNear(word, one)),
  );
}

function isNear(word: string, candidate: string): boolean {
  const [short = '', long = ''] = [word.slice(0, 200), candidate]
    .map((one) => one.toLowerCase())
    .sort((a, b) => a.length - b.length);
  // A slip of two swapped letters is two edits, which only a word of five letters or more can afford.
  const allowed = Math.max(short.length >= 5 ? 2 : 1, Math.floor(short.length / 4));
  const isPart = short.length >= 4 && long.includes(short) && short.length * 2 >= long.length;
  return isPart || distance(short, long) <= allowed;
}

/** A question to end a message with, if a candidate is near. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const candidate = near(word, candidates);
  return candidate && `Did you mean "${candidate}"?`;
}
