import type { Metric } from "./metric.ts";
import { countNgrams, matchNgrams, numberWords } from "./ngrams.ts";
import { codePoints, splitWords } from "./tokenizers.ts";

const CHARACTER_ORDERS = 6;
const USUAL_BETA = 2;
const PUNCTUATION = /[!-/:-@[-`{-~]/;

/** Detaches one ASCII punctuation mark from each word: a trailing one, or else a leading one. */
function splitOffPunctuation(text: string): string[] {
  const words: string[] = [];
  for (const word of splitWords(text)) {
    if (word.length === 1) words.push(word);
    else if (PUNCTUATION.test(word[word.length - 1])) words.push(word.slice(0, -1), word.slice(-1));
    else if (PUNCTUATION.test(word[0])) words.push(word[0], word.slice(1));
    else words.push(word);
  }
  return words;
}

function countOrders([hypothesis, reference]: number[][], orders: number): number[] {
  const counts: number[] = [];
  for (const [i, matches] of matchNgrams(hypothesis, [reference], orders).entries()) {
    const wanted = countNgrams(reference.length, i + 1);
    counts.push(wanted > 0 ? countNgrams(hypothesis.length, i + 1) : 0, wanted, matches);
  }
  return counts;
}

/** chrF and chrF++ ask for these in turn, so the last answer is kept. */
let latest = { hypothesis: "", references: [] as readonly string[], counts: [] as number[][] };

function countCharacters(hypothesis: string, references: readonly string[]): number[][] {
  if (hypothesis !== latest.hypothesis || references !== latest.references) {
    const characters = codePoints(hypothesis);
    const counts = references.map((reference) => countOrders([characters, codePoints(reference)], CHARACTER_ORDERS));
    latest = { hypothesis, references, counts };
  }
  return latest.counts;
}

function fScore(totals: ArrayLike<number>, beta: number): number {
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
  return 100 * (((1 + beta ** 2) * precision * recall) / (beta ** 2 * precision + recall));
}

/** Counts, for each order against the best reference: output n-grams, reference n-grams, matches. */
export function chrf(wordOrders: number, beta = USUAL_BETA): Metric {
  const score = (totals: ArrayLike<number>): number => fScore(totals, beta);
  const countWords = (...texts: string[]): number[] =>
    wordOrders > 0 ? countOrders(numberWords(texts.map(splitOffPunctuation)), wordOrders) : [];
  return {
    label: `chrF${beta === USUAL_BETA ? "" : beta}${"+".repeat(wordOrders)}`,
    count: (hypothesis, references) =>
      countCharacters(hypothesis, references)
        .map((counts, i) => counts.concat(countWords(hypothesis, references[i])))
        .reduce((best, counts) => (score(counts) > score(best) ? counts : best)),
    score,
    signature: () => `case:mixed|eff:yes|nc:${CHARACTER_ORDERS}|nw:${wordOrders}|space:no`,
  };
}
