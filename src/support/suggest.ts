import { distance } from 'fastest-levenshtein';

/** A sentence that offers the closest candidate, or nothing when none is close. */
export function didYouMean(typed: string, candidates: Iterable<string>): string {
  let best: string | undefined;
  let smallest = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    const gap = distance(typed.toLowerCase(), candidate.toLowerCase());
    if (gap < smallest) [best, smallest] = [candidate, gap];
  }
  return best === undefined ? '' : ` Did you mean ${best}?`;
}
