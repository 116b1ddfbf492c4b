import type { WordCounts } from "./segmenter.ts";

/** The offset after the character at `offset`. */
export function nextCharacter(word: string, offset: number): number {
  return offset + ((word.codePointAt(offset) as number) > 0xffff ? 2 : 1);
}

/** The pieces between some rising offsets. Offsets at the word's ends make no piece. */
export function cutAt(word: string, cuts: readonly number[]): string[] {
  return [0, ...cuts].map((start, i) => word.slice(start, cuts[i])).filter((piece) => piece !== "");
}

/** The offsets at which one piece ends and the next starts. */
export function cutsOf(pieces: readonly string[]): number[] {
  let offset = 0;
  return pieces.slice(0, -1).map((piece) => {
    offset += piece.length;
    return offset;
  });
}

/** Counts again, after each word has been replaced by any number of others. */
export function recount(
  counts: Iterable<readonly [string, number]>,
  replace: (word: string) => readonly string[],
): Map<string, number> {
  const result = new Map<string, number>();
  for (const [word, count] of counts) {
    for (const part of replace(word)) result.set(part, (result.get(part) ?? 0) + count);
  }
  return result;
}

export function tally(texts: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

/** Learning from a word can take the square of its length, so a line without spaces is learnt from in parts. */
export function inParts(word: string, longest: number): string[] {
  return word.length <= longest ? [word] : (word.match(new RegExp(`.{1,${longest}}`, "gsu")) as string[]);
}

/** The most frequent first, and equal ones in a fixed order. */
export function byFrequency(counts: WordCounts): [string, number][] {
  return [...counts].sort(([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1));
}
