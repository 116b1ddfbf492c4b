import { END, IMPOSSIBLE, LanguageModel, ROOT, START, UNKNOWN } from "./model.ts";

/** For counts of 1, 2 and more, where a text is too small to estimate them. */
const USUAL_DISCOUNTS = [0.5, 1, 1.5];

/** From how many n-grams have each count from 1 to 4. */
function discountsOf(n: readonly number[]): number[] {
  const y = n[0] / (n[0] + 2 * n[1]);
  const discounts = [1, 2, 3].map((count) => count - ((count + 1) * y * n[count]) / n[count - 1]);
  return discounts.every((discount, i) => discount > 0 && discount <= i + 1) ? discounts : USUAL_DISCOUNTS;
}

/** Interpolated modified Kneser-Ney. */
export function learnLanguageModel(sentences: Iterable<readonly string[]>, order: number): LanguageModel {
  const model = new LanguageModel(order);
  const [, start] = [UNKNOWN, START, END].map((word) => model.extend(ROOT, model.words.id(word)));
  const [counts, shorter]: number[][] = [
    [0, 0, 0, 0],
    [ROOT, ROOT, ROOT, ROOT],
  ];
  for (const sentence of sentences) {
    // By length, the n-grams that end at the word before.
    let ending = [ROOT, start];
    for (const word of [...sentence, END].map((text) => model.words.id(text))) {
      const next = [ROOT];
      for (const [length, parent] of ending.slice(0, order).entries()) {
        const gram = model.extend(parent, word);
        if (counts[gram] === undefined) {
          [counts[gram], shorter[gram]] = [0, next[length]];
          // Below the longest, an n-gram counts the different words before it.
          if (length > 0) counts[next[length]]++;
        }
        next.push(gram);
      }
      counts[next[next.length - 1]]++;
      ending = next;
    }
  }

  const spectra = Array.from({ length: order + 1 }, () => [0, 0, 0, 0]);
  for (const [gram, count] of counts.entries())
    if (count >= 1 && count <= 4) spectra[model.lengths.get(gram)][count - 1]++;
  const discounts = spectra.map(discountsOf);
  const discountOf = (gram: number): number => discounts[model.lengths.get(gram)][Math.min(3, counts[gram]) - 1] ?? 0;
  const [totals, spare, chances] = [0, 1, 2].map(() => new Float64Array(counts.length));
  for (let gram = 1; gram < counts.length; gram++) {
    totals[model.parents.get(gram)] += counts[gram];
    spare[model.parents.get(gram)] += discountOf(gram);
  }
  // Every word but the start symbol can follow.
  chances[ROOT] = 1 / (model.words.texts.length - 1);
  for (let gram = 1; gram < counts.length; gram++) {
    const parent = model.parents.get(gram);
    chances[gram] = (counts[gram] - discountOf(gram) + spare[parent] * chances[shorter[gram]]) / totals[parent];
    model.logProbs[gram] = gram === start ? IMPOSSIBLE : Math.log10(chances[gram]);
    if (totals[gram] > 0) model.backoffs[gram] = Math.log10(spare[gram] / totals[gram]);
  }
  return model;
}
