import type { Metric } from "./metric.ts";
import { countNgrams, matchNgrams } from "./ngrams.ts";
import { splitCharacters, splitWords } from "./tokenizers.ts";

const CHARACTER_ORDERS = 6;
const BETA = 2;
const PUNCTUATION = /[!-/:-@[-`{-~]/;

/** Detaches one ASCII punctuation mark from each word: a trailing one, or else a leading one. */
function splitOffPunctuation(text: string): string[] {
  return splitWords(text).flatMap((word) => {
    if (word.length === 1) return word;
    if (PUNCTUATION.test(word.slice(-1))) return [word.slice(0, -1), word.slice(-1)];
    return PUNCTUATION.test(word[0]) ? [word[0], word.slice(1)] : word;
  });
}

function countOrders(hypothesis: string[], reference: string[], orders: number): number[] {
  return matchNgrams(hypothesis, [reference], orders).flatMap((matches, i) => {
    const wanted = countNgrams(reference.length, i + 1);
    return [wanted > 0 ? countNgrams(hypothesis.length, i + 1) : 0, wanted, matches];
  });
}

function score(totals: ArrayLike<number>): number {
  let precision = 0;
  let recall = 0;
  let orders = 0;
  for (let i = 0; i < totals.length; i += 3) {
    if (totals[i] === 0 || totals[i + 1] === 0) continue;
    precision += totals[i + 2] / totals[i];
    recall += totals[i + 2] / totals[i + 1];
    orders++;
  }
  if (precision + recall === 0) return 0;
  precision /= orders;
  recall /= orders;
  return 100 * (((1 + BETA ** 2) * precision * recall) / (BETA ** 2 * precision + recall));
}

/** Counts, for each order against the best reference: output n-grams, reference n-grams, matches. */
export function chrf(wordOrders: number): Metric {
  return {
    label: `chrF${"+".repeat(wordOrders)}`,
    count(hypothesis, references) {
      const characters = splitCharacters(hypothesis);
      return references
        .map((reference) => [
          ...countOrders(characters, splitCharacters(reference), CHARACTER_ORDERS),
          ...(wordOrders > 0
            ? countOrders(splitOffPunctuation(hypothesis), splitOffPunctuation(reference), wordOrders)
            : []),
        ])
        .reduce((best, counts) => (score(counts) > score(best) ? counts : best));
    },
    score,
    signature: () => `case:mixed|eff:yes|nc:${CHARACTER_ORDERS}|nw:${wordOrders}|space:no`,
  };
}
