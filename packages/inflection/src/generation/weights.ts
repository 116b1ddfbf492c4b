import { IntList, PairTable, Symbols } from "@morphgrid/common";

/** A choice among options. An option's score sums the weight of every feature with every one of its parts. */
export interface Factor {
  features: ArrayLike<number>;
  options: readonly (readonly number[])[];
}

export interface SavedWeights {
  features: string[];
  parts: string[];
  /** Base64 of 32-bit numbers, four a weight: its feature, part, count, and value as a float. */
  cells: string;
}

const LEARNING_RATE = 0.08;
/** A smaller weight is not worth its room in the file. */
const SMALLEST = 0.002;

/** The weights of a sparse linear model, learnt by AdaGrad. Only pairs that a right answer has shown have one. */
export class Weights {
  readonly features = new Symbols();
  readonly parts = new Symbols();
  readonly #cells = new PairTable();
  readonly #counts = new IntList();
  #values = new Float32Array();
  #squares = new Float32Array();
  /** By part, for the factor in hand: whether it has been met, and its score or gradient. */
  #stamps = new Int32Array();
  #sums = new Float64Array();
  #stamp = 0;

  static load({ features, parts, cells }: SavedWeights): Weights {
    const weights = new Weights();
    for (const feature of features) weights.features.id(feature);
    for (const part of parts) weights.parts.id(part);
    const { buffer } = new Uint8Array(Buffer.from(cells, "base64"));
    const [integers, floats] = [new Int32Array(buffer), new Float32Array(buffer)];
    weights.#values = floats.filter((_, i) => i % 4 === 3);
    for (let at = 0; at < integers.length; at += 4) {
      weights.#cells.add(integers[at], integers[at + 1], at / 4);
      weights.#counts.push(integers[at + 2]);
    }
    return weights;
  }

  save(): SavedWeights {
    const [features, cells] = [new Symbols(), new IntList()];
    const bits = new Int32Array(this.#values.buffer);
    for (const [feature, part, cell] of this.#cells.entries()) {
      if (Math.abs(this.#values[cell]) < SMALLEST) continue;
      for (const value of [features.id(this.features.texts[feature]), part, this.#counts.get(cell), bits[cell]])
        cells.push(value);
    }
    const { buffer, byteLength } = cells.view();
    return {
      features: features.texts,
      parts: this.parts.texts,
      cells: Buffer.from(buffer, 0, byteLength).toString("base64"),
    };
  }

  *entries(): Generator<{ feature: string; part: string; count: number; weight: number }> {
    for (const [feature, part, cell] of this.#cells.entries()) {
      const [count, weight] = [this.#counts.get(cell), this.#values[cell]];
      yield { feature: this.features.texts[feature], part: this.parts.texts[part], count, weight };
    }
  }

  /** Gives weights to a right answer's pairs. All calls come before any learning. */
  observe(features: ArrayLike<number>, parts: readonly number[]): void {
    for (let i = 0; i < features.length; i++) {
      for (const part of parts) {
        const cell = this.#cells.get(features[i], part);
        if (cell >= 0) this.#counts.set(cell, this.#counts.get(cell) + 1);
        else {
          this.#cells.add(features[i], part, this.#counts.length);
          this.#counts.push(1);
        }
      }
    }
  }

  /** Each part of the options once, with its sum cleared. */
  #distinct({ options }: Factor): number[] {
    if (this.#values.length < this.#counts.length) this.#values = new Float32Array(this.#counts.length);
    if (this.#stamps.length < this.parts.texts.length) {
      this.#stamps = new Int32Array(2 * this.parts.texts.length);
      this.#sums = new Float64Array(this.#stamps.length);
    }
    const [stamps, stamp] = [this.#stamps, ++this.#stamp];
    const distinct: number[] = [];
    for (const parts of options) {
      for (const part of parts) {
        if (stamps[part] === stamp) continue;
        stamps[part] = stamp;
        this.#sums[part] = 0;
        distinct.push(part);
      }
    }
    return distinct;
  }

  score(factor: Factor): Float64Array {
    const { features, options } = factor;
    const distinct = this.#distinct(factor);
    const [sums, values] = [this.#sums, this.#values];
    for (let i = 0; i < features.length; i++) {
      for (const part of distinct) {
        const cell = this.#cells.get(features[i], part);
        if (cell >= 0) sums[part] += values[cell];
      }
    }
    const scores = new Float64Array(options.length);
    for (let i = 0; i < options.length; i++) for (const part of options[i]) scores[i] += sums[part];
    return scores;
  }

  /** One step towards the right option, given the chance that the model gave each. */
  learn(factor: Factor, chances: Float64Array, right: number): void {
    const { features, options } = factor;
    const distinct = this.#distinct(factor);
    if (this.#squares.length === 0) this.#squares = new Float32Array(this.#values.length).fill(0.1);
    const [sums, values, squares] = [this.#sums, this.#values, this.#squares];
    for (let i = 0; i < options.length; i++)
      for (const part of options[i]) sums[part] += Number(i === right) - chances[i];
    for (const part of distinct) {
      const gradient = sums[part];
      for (let i = 0; i < features.length && Math.abs(gradient) > 1e-3; i++) {
        const cell = this.#cells.get(features[i], part);
        if (cell < 0) continue;
        squares[cell] += gradient * gradient;
        values[cell] += (LEARNING_RATE * gradient) / Math.sqrt(squares[cell]);
      }
    }
  }

  /** The numbers of the features that have any weight. */
  find(features: readonly string[]): number[] {
    return features.map((feature) => this.features.find(feature) ?? -1).filter((id) => id >= 0);
  }
}

/** Turns scores into chances, in place. */
export function softmax(scores: Float64Array): Float64Array {
  let [top, total] = [-Infinity, 0];
  for (const score of scores) top = Math.max(top, score);
  for (let i = 0; i < scores.length; i++) {
    scores[i] = Math.exp(scores[i] - top);
    total += scores[i];
  }
  for (let i = 0; i < scores.length; i++) scores[i] /= total;
  return scores;
}

/** What an option's frequency adds to its score. In training, the right one's count leaves out the case in hand. */
export function addFrequencies(scores: Float64Array, counts: readonly number[], right = -1): Float64Array {
  for (let i = 0; i < scores.length; i++) scores[i] += Math.log(counts[i] - Number(i === right) + 0.5);
  return scores;
}
