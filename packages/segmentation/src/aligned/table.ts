import { PairTable } from "@morphgrid/common";

/** Taken off every count and spread over all pieces, so that one chance meeting teaches nothing. */
const DISCOUNT = 1;
export const FAINT = 0.005;

/** Expected counts of pieces that come from source words, and then t(piece | word). */
export class TranslationTable {
  readonly #cells = new PairTable();
  readonly #owners: number[] = [];
  readonly #values: number[] = [];
  /** For each word, its counts outside the table, and then the share of its chance that follows the piece's own. */
  readonly #backOff: Float64Array;

  constructor(words: number) {
    this.#backOff = new Float64Array(words).fill(1);
  }

  add(word: number, piece: number, count: number): void {
    // Most meetings are too faint ever to outgrow the discount, and would fill the memory.
    if (count < FAINT) {
      this.#backOff[word] += count;
      return;
    }
    const cell = this.#cells.get(word, piece);
    if (cell >= 0) this.#values[cell] += count;
    else {
      this.#cells.add(word, piece, this.#values.length);
      this.#owners.push(word);
      this.#values.push(count);
    }
  }

  /** Turns the counts into chances. `newIds` renumbers the pieces; one without a number is forgotten. */
  normalised(newIds: Int32Array): TranslationTable {
    const result = new TranslationTable(this.#backOff.length);
    const totals = this.#backOff.slice();
    for (const [cell, word] of this.#owners.entries()) totals[word] += this.#values[cell];
    for (const [word, piece, cell] of this.#cells.entries()) {
      const chance = (this.#values[cell] - DISCOUNT) / totals[word];
      if (chance <= 0 || newIds[piece] < 0) continue;
      result.#cells.add(word, newIds[piece], result.#values.push(chance) - 1);
      result.#backOff[word] -= chance;
    }
    return result;
  }

  /** `prior` is the piece's chance whatever the source. */
  chance(word: number, piece: number, prior: number): number {
    const cell = this.#cells.get(word, piece);
    return this.#backOff[word] * prior + (cell < 0 ? 0 : this.#values[cell]);
  }
}
