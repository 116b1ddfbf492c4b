import type { Metric } from "./metric.ts";
import { countNgrams, matchNgrams } from "./ngrams.ts";
import { TOKENIZERS } from "./tokenizers.ts";

const ORDERS = 4;

/** Counts: output length, reference length, matches of each order, n-grams of each order. */
export const bleu: Metric = {
  label: "BLEU",

  count(hypothesis, references, { tokenize }) {
    const tokens = TOKENIZERS[tokenize](hypothesis);
    const referenceTokens = references.map((text) => TOKENIZERS[tokenize](text));
    const distance = (length: number): number => Math.abs(length - tokens.length);
    const [closest] = referenceTokens.map(({ length }) => length).sort((a, b) => distance(a) - distance(b) || a - b);
    const matches = matchNgrams(tokens, referenceTokens, ORDERS);
    return [tokens.length, closest, ...matches, ...matches.map((_, i) => countNgrams(tokens.length, i + 1))];
  },

  score(totals) {
    if (totals[2] === 0) return 0;
    let logPrecision = 0;
    let smoothing = 1;
    for (let i = 0; i < ORDERS; i++) {
      const matches = totals[2 + i];
      const ngrams = totals[2 + ORDERS + i];
      if (ngrams === 0) return 0;
      if (matches === 0) smoothing /= 2;
      logPrecision += Math.log((matches || smoothing) / ngrams) / ORDERS;
    }
    return 100 * Math.exp(logPrecision + Math.min(0, 1 - totals[1] / totals[0]));
  },

  signature: ({ tokenize }) => `case:mixed|eff:no|tok:${tokenize}|smooth:exp`,
};
