import { mean } from "@morphgrid/common";
import type { Metric } from "./metric.ts";
import { numberWords } from "./ngrams.ts";
import { splitWords } from "./tokenizers.ts";

// The limits of Tercom's search, as sacreBLEU has them. They are part of the metric.
const LONGEST_SHIFT = 10;
const FARTHEST_SHIFT = 50;
const MAX_TRIALS = 1000;
const BEAM = 25;

/** The edit distances between all beginnings of two sentences, within a band around the diagonal. */
class Distances {
  readonly #rows: { first: number; costs: number[] }[];

  constructor(
    private readonly output: readonly number[],
    private readonly reference: readonly number[],
  ) {
    const slope = reference.length / Math.max(1, output.length);
    const beam = BEAM < slope / 2 ? Math.ceil(slope / 2 + BEAM) : BEAM;
    this.#rows = [{ first: 0, costs: [...reference.keys(), reference.length] }];
    for (let i = 1; i <= output.length; i++) {
      const first = Math.max(0, Math.floor(i * slope) - beam);
      const last =
        i === output.length ? reference.length : Math.min(reference.length, Math.floor(i * slope) + beam - 1);
      const costs: number[] = [];
      this.#rows.push({ first, costs });
      for (let j = first; j <= last; j++)
        costs.push(Math.min(this.#diagonal(i, j), this.#at(i - 1, j) + 1, this.#at(i, j - 1) + 1));
    }
  }

  #at(i: number, j: number): number {
    const { first, costs } = this.#rows[i];
    return j >= first && j < first + costs.length ? costs[j - first] : Infinity;
  }

  #diagonal(i: number, j: number): number {
    return this.#at(i - 1, j - 1) + Number(this.output[i - 1] !== this.reference[j - 1]);
  }

  get total(): number {
    return this.#at(this.output.length, this.reference.length);
  }

  /** Which words are matched, and for each reference word the last output word that is not after it. */
  align(): { outputRight: boolean[]; referenceRight: boolean[]; partners: number[] } {
    const { output, reference } = this;
    const [outputRight, referenceRight] = [output, reference].map((words) => words.map(() => false));
    const partners = reference.map(() => -1);
    for (let [i, j] = [output.length, reference.length]; i > 0 && j > 0; ) {
      if (this.#at(i, j) === this.#diagonal(i, j)) {
        partners[--j] = --i;
        outputRight[i] = referenceRight[j] = output[i] === reference[j];
      } else if (this.#at(i, j) === this.#at(i - 1, j) + 1) i--;
      else partners[--j] = i - 1;
    }
    return { outputRight, referenceRight, partners };
  }
}

interface Shift {
  from: number;
  length: number;
  to: number;
}

/** The moves of a wrong stretch of output to near where the reference has it, in one list for each such stretch. */
function* promisingShifts(
  output: readonly number[],
  reference: readonly number[],
  distances: Distances,
): Generator<Shift[]> {
  const { outputRight, referenceRight, partners } = distances.align();
  for (let from = 0; from < output.length; from++) {
    for (
      let at = Math.max(0, from - FARTHEST_SHIFT);
      at < Math.min(reference.length, from + FARTHEST_SHIFT + 1);
      at++
    ) {
      const longest = Math.min(LONGEST_SHIFT, output.length - from, reference.length - at);
      for (let length = 1; length <= longest && output[from + length - 1] === reference[at + length - 1]; length++) {
        const inPlace = from <= partners[at] && partners[at] < from + length;
        if (
          inPlace ||
          outputRight.slice(from, from + length).every(Boolean) ||
          referenceRight.slice(at, at + length).every(Boolean)
        )
          continue;
        const targets = new Set([partners[at - 1] ?? -1, ...partners.slice(at, at + length)]);
        yield [...targets].map((partner) => ({ from, length, to: partner + 1 }));
      }
    }
  }
}

function shifted(words: readonly number[], { from, length, to }: Shift): number[] {
  return words
    .toSpliced(from, length)
    .toSpliced(to > from + length ? to - length : to, 0, ...words.slice(from, from + length));
}

/** Makes the best shift again and again, while one lowers the edit distance. */
function countEdits(original: readonly number[], reference: readonly number[]): number {
  if (reference.length === 0) return original.length;
  let trials = 0;
  for (let [output, shifts] = [original, 0]; ; shifts++) {
    const distances = new Distances(output, reference);
    const tried: (Shift & { cost: number })[] = [];
    for (const group of promisingShifts(output, reference, distances)) {
      trials += group.length;
      if (trials >= MAX_TRIALS) return shifts + distances.total;
      for (const shift of group) tried.push({ ...shift, cost: new Distances(shifted(output, shift), reference).total });
    }
    const [best] = tried.sort((a, b) => a.cost - b.cost || b.length - a.length || a.from - b.from || a.to - b.to);
    if (!best || best.cost >= distances.total) return shifts + distances.total;
    output = shifted(output, best);
  }
}

/** Counts: the fewest edits to any reference, and the references' mean length. */
export const ter: Metric = {
  label: "TER",
  lowerIsBetter: true,
  count(hypothesis, references) {
    const [output, ...wanted] = numberWords([hypothesis, ...references].map((text) => splitWords(text.toLowerCase())));
    return [Math.min(...wanted.map((words) => countEdits(output, words))), mean(wanted.map(({ length }) => length))];
  },
  score: (totals) => 100 * (totals[1] > 0 ? totals[0] / totals[1] : Number(totals[0] > 0)),
  signature: () => "case:lc|tok:tercom|norm:no|punct:yes|asian:no",
};
