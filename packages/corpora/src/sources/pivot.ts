import { detach, fingerprint, isBlank } from "@morphgrid/common";
import type { Pair } from "../formats/reader.ts";
import { normalize } from "../text/words.ts";

/** Case, spacing and punctuation may differ, but a question is not its answer. */
function sentenceKey(text: string, language: string): number {
  return fingerprint(normalize(text, language) + (/[?？؟]\W*$/.test(text.slice(-4)) ? "?" : ""));
}

/**
 * Joins two corpora whose source is the same language into pairs of their targets. A sentence with
 * m and n translations gives max(m, n) pairs, not m × n, so that "Yes." cannot swamp the corpus.
 * The first corpus is read twice, and the second is held in memory.
 */
export async function* pivotPairs<P extends Pair>(
  [first, firstAgain]: readonly [AsyncIterable<P[]>, AsyncIterable<P[]>],
  second: AsyncIterable<P[]>,
  language: string,
): AsyncGenerator<P[]> {
  const usable = (pair: Pair): boolean => !isBlank(pair.source) && !isBlank(pair.target);
  const entries = new Map<number, { translations: string[]; left: number; used: number }>();
  for await (const pairs of second) {
    for (const { source, target } of pairs.filter(usable)) {
      const key = sentenceKey(source, language);
      const entry = entries.get(key) ?? { translations: [], left: 0, used: 0 };
      entry.translations.push(detach(target));
      entries.set(key, entry);
    }
  }
  for await (const pairs of first) {
    for (const { source } of pairs.filter(usable)) {
      const entry = entries.get(sentenceKey(source, language));
      if (entry) entry.left++;
    }
  }
  for await (const pairs of firstAgain) {
    yield pairs.filter(usable).flatMap((pair) => {
      const entry = entries.get(sentenceKey(pair.source, language));
      if (!entry) return [];
      const { translations } = entry;
      const next = entry.used++;
      // The last of the first corpus's translations takes all that are still unused.
      const isLast = --entry.left === 0 && next < translations.length;
      const targets = isLast ? translations.slice(next) : [translations[next % translations.length]];
      return targets.map((target) => ({ ...pair, source: pair.target, target, alternatives: undefined }));
    });
  }
}
