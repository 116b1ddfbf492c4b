import type { Metric } from "./metric.ts";
import { countNgrams, matchNgrams, numberWords } from "./ngrams.ts";
import { TOKENIZERS } from "./tokenizers.ts";

const ORDERS = 4;

function score(totals: ArrayLike<number>, orders: number): number {
  if (totals[2] === 0) return 0;
  let logPrecision = 0;
  let smoothing = 1;
  for (let i = 0; i < orders; i++) {
    const matches = totals[2 + i];
    const ngrams = totals[2 + ORDERS + i];
    if (ngrams === 0) return 0;
    if (matches === 0) smoothing /= 2;
    logPrecision += Math.log((matches || smoothing) / ngrams) / orders;
  }
  return 100 * Math.exp(logPrecision + Math.min(0, 1 - totals[1] / totals[0]));
}

/** Counts: output length, reference length, matches of each order, n-grams of each order. */
export const bleu: Metric = {
  label: "BLEU",

  count(hypothesis, references, { tokenize }) {
    const [tokens, ...referenceTokens] = numberWords([hypothesis, ...references].map(TOKENIZERS[tokenize]));
    const distance = (length: number): number => Math.abs(length - tokens.length);
    const [closest] = referenceTokens.map(({ length }) => length).sort((a, b) => distance(a) - distance(b) || a - b);
    const matches = matchNgrams(tokens, referenceTokens, ORDERS);
    return [tokens.length, closest, ...matches, ...matches.map((_, i) => countNgrams(tokens.length, i + 1))];
  },

  score: (totals) => score(totals, ORDERS),
  /** Leaves out the orders that the sentence is too short for. */
  scoreSentence: (counts) => score(counts, Math.min(ORDERS, counts[0])),

  signature: ({ tokenize }) => `case:mixed|eff:no|tok:${tokenize}|smooth:exp`,
};
