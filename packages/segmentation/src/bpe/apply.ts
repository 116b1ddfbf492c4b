import { PairTable, type Random, Symbols } from "@morphgrid/common";
import { NumberHeap } from "../heap.ts";
import type { Codes } from "./codes.ts";
import { END_OF_WORD } from "./symbols.ts";

const NONE = -1;
/** A possible merge is queued as rank × POSITIONS + position, so that the earliest rank and place come first. */
const POSITIONS = 2 ** 28;

/** Applies merges as subword-nmt does, with or without dropout, in time n log n for a word of n characters. */
export class BpeApplier {
  readonly #pairRanks = new PairTable();
  /** The symbol of a code point, inside a word (0) or at its end (1). */
  readonly #characters = new PairTable();
  /** The symbol that the merge of each rank makes. */
  readonly #results: Int32Array;
  readonly #unknown: number;
  /** The symbol that follows every word, in codes of version 0.1. */
  readonly #end: number | undefined;
  readonly #queue = new NumberHeap();
  /** Merges that join the queue when the round is over. */
  readonly #waiting: number[] = [];
  // The word in hand, as a linked list. A symbol's position is its offset in the word.
  #symbol = new Int32Array(0);
  #before = this.#symbol;
  #after = this.#symbol;
  /** The rank of the merge of each symbol with the next. */
  #rank = this.#symbol;

  constructor({ merges, separateEnd }: Codes) {
    const symbols = new Symbols();
    this.#results = Int32Array.from(merges, ([left, right], rank) => {
      const pair = [symbols.id(left), symbols.id(right)] as const;
      if (this.#pairRanks.get(...pair) === NONE) this.#pairRanks.add(...pair, rank);
      return symbols.id(left + right);
    });
    this.#end = separateEnd ? symbols.id(END_OF_WORD) : undefined;
    this.#unknown = symbols.texts.length;
    for (const [id, text] of symbols.texts.entries()) {
      const code = text.codePointAt(0) as number;
      const rest = text.slice(code > 0xffff ? 2 : 1);
      if (rest === "" || rest === END_OF_WORD) this.#characters.add(code, Number(rest !== ""), id);
    }
  }

  split(word: string, dropout = 0, random?: Random): string[] {
    const end = this.#link(word);
    while (this.#round(end, dropout, random));
    const pieces: string[] = [];
    for (let at = 0; at < word.length; at = this.#after[at]) pieces.push(word.slice(at, this.#after[at]));
    return pieces;
  }

  /** Makes the list of a word's characters, and returns the position after the last. */
  #link(word: string): number {
    const { length } = word;
    if (this.#symbol.length < length + 2) {
      [this.#symbol, this.#before, this.#after, this.#rank] = [0, 1, 2, 3].map(() => new Int32Array(2 * length + 2));
    }
    const end = this.#end === undefined ? length : length + 1;
    for (let at = 0, previous = NONE; at < end; previous = at, at = this.#after[at]) {
      const code = at < length ? (word.codePointAt(at) as number) : 0;
      const next = at + (code > 0xffff ? 2 : 1);
      const id = at < length ? this.#characters.get(code, next === end ? 1 : 0) : (this.#end as number);
      this.#symbol[at] = id === NONE ? this.#unknown : id;
      this.#before[at] = previous;
      this.#after[at] = next;
      this.#rank[at] = NONE;
      if (previous !== NONE) this.#offer(previous, at);
    }
    return end;
  }

  #offer(left: number, right: number): void {
    const rank = this.#pairRanks.get(this.#symbol[left], this.#symbol[right]);
    this.#rank[left] = rank;
    if (rank !== NONE) this.#waiting.push(rank * POSITIONS + left);
  }

  /**
   * A round drops each possible merge with probability `dropout`, and carries out all survivors of the
   * earliest rank. Later ranks cannot matter, so they need no draw. A round without a merge is the last.
   */
  #round(end: number, dropout: number, random?: Random): boolean {
    const queue = this.#queue;
    const waiting = this.#waiting;
    while (waiting.length > 0) queue.push(waiting.pop() as number);
    let limit = Infinity;
    while (queue.first < limit) {
      const key = queue.pop();
      const rank = Math.floor(key / POSITIONS);
      const at = key - rank * POSITIONS;
      if (this.#rank[at] !== rank) continue;
      if (random && random() < dropout) {
        waiting.push(key);
        continue;
      }
      limit = (rank + 1) * POSITIONS;
      this.#merge(at, rank, end);
    }
    if (limit < Infinity) return true;
    if (waiting.length > 0) waiting.length = 0;
    return false;
  }

  #merge(at: number, rank: number, end: number): void {
    const second = this.#after[at];
    const next = this.#after[second];
    this.#symbol[at] = this.#results[rank];
    this.#after[at] = next;
    this.#rank[at] = NONE;
    this.#rank[second] = NONE;
    if (at > 0) this.#offer(this.#before[at], at);
    if (next === end) return;
    this.#before[next] = at;
    this.#offer(at, next);
  }
}
