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
