import { PairTable, type Random, Symbols } from "@morphgrid/common";
import type { Codes } from "./codes.ts";
import { END_OF_WORD } from "./symbols.ts";

const NONE = -1;

/** Applies merges as subword-nmt does, with or without dropout. */
export class BpeApplier {
  readonly #symbols = new Symbols();
  readonly #ranks = new PairTable();
  /** The symbol that the merge of each rank makes. */
  readonly #results: number[];
  readonly #separateEnd: boolean;

  constructor({ merges, separateEnd }: Codes) {
    this.#separateEnd = separateEnd;
    this.#results = merges.map(([left, right], rank) => {
      const pair = [this.#symbols.id(left), this.#symbols.id(right)] as const;
      if (this.#ranks.get(...pair) === NONE) this.#ranks.add(...pair, rank);
      return this.#symbols.id(left + right);
    });
  }

  /**
   * Each round drops every possible merge with probability `dropout`, and carries out all survivors
   * of the earliest rank. Dropped merges are back in the next round; a round without any is the last.
   */
  split(word: string, dropout = 0, random?: Random): string[] {
    const ids: number[] = [];
    /** Where in the word each symbol starts. */
    const starts: number[] = [];
    let offset = 0;
    for (const character of word) {
      starts.push(offset);
      offset += character.length;
      ids.push(this.#symbols.id(offset === word.length && !this.#separateEnd ? character + END_OF_WORD : character));
    }
    if (this.#separateEnd) {
      starts.push(offset);
      ids.push(this.#symbols.id(END_OF_WORD));
    }
    let length = ids.length;
    const ranks = ids.map(() => NONE);
    while (length > 1) {
      let best = NONE;
      for (let i = 0; i < length - 1; i++) {
        let rank = this.#ranks.get(ids[i], ids[i + 1]);
        if (rank !== NONE && random && random() < dropout) rank = NONE;
        if (rank !== NONE && (best === NONE || rank < best)) best = rank;
        ranks[i] = rank;
      }
      if (best === NONE) break;
      let kept = 0;
      for (let i = 0; i < length; i++) {
        starts[kept] = starts[i];
        const merges = i < length - 1 && ranks[i] === best;
        ids[kept++] = merges ? this.#results[best] : ids[i];
        if (merges) i++;
      }
      length = kept;
    }
    const pieces: string[] = [];
    for (let i = 0; i < length && starts[i] < word.length; i++) {
      pieces.push(word.slice(starts[i], i + 1 < length ? starts[i + 1] : undefined));
    }
    return pieces;
  }
}
