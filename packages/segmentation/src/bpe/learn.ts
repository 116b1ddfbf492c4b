import { IntList, PairTable, Symbols } from "@morphgrid/common";
import type { WordCounts } from "../segmenter.ts";
import { NO_PAIR, Pairs } from "./pairs.ts";
import { END_OF_WORD, type Merge } from "./symbols.ts";

const NONE = -1;
/** Occurrences are fetched from memory this many at a time. */
const BLOCK = 64;
const STEP = 2;

/*
 * The time goes into waiting for memory, so the text is kept small: all word types lie end to end in
 * one array, with two numbers for each character. The second is the word's count. The first is
 *   - where a symbol starts: the pair that it forms with the next, or NO_PAIR at a word's end;
 *   - in a longer symbol's second and last places: minus the symbol's length, to step over it either way.
 */
class Learner {
  readonly #symbols = new Symbols();
  readonly #text: Int32Array;
  readonly #pairs: Pairs;
  /** The occurrences that the merge in hand has formed, each as a pair and a position. */
  readonly #formed = new IntList();
  /** Stored only so that the compiler keeps the loads behind it. */
  prefetched = 0;

  constructor(counts: WordCounts) {
    let size = 0;
    for (const word of counts.keys()) size += word.length;
    // The first place stays NO_PAIR, as if a word had ended there.
    this.#text = new Int32Array(STEP * (size + 1));
    // Each merge of two symbols forms at most two pairs.
    this.#pairs = new Pairs(this.#symbols.texts, 3 * size);
    const [characters, pairIds] = [new PairTable(), new PairTable()];
    let end = STEP;
    counts.forEach((count, word) => {
      end = this.#write(word, count, end, characters, pairIds);
    });
    this.#pairs.queueFresh();
    for (let position = STEP; position < end; position += STEP) this.#pairs.list(this.#text[position], position);
  }

  /** Writes a word's characters from `first` on, and returns the position after them. */
  #write(word: string, count: number, first: number, characters: PairTable, pairIds: PairTable): number {
    let position = first;
    for (let at = 0, previous = NONE; at < word.length; position += STEP) {
      const code = word.codePointAt(at) as number;
      at += code > 0xffff ? 2 : 1;
      const last = at === word.length ? 1 : 0;
      let symbol = characters.get(code, last);
      if (symbol === NONE) {
        symbol = this.#symbols.id(String.fromCodePoint(code) + (last ? END_OF_WORD : ""));
        characters.add(code, last, symbol);
      }
      this.#text[position + 1] = count;
      if (previous !== NONE) {
        let pair = pairIds.get(previous, symbol);
        if (pair === NONE) {
          pair = this.#pairs.create(previous, symbol);
          pairIds.add(previous, symbol, pair);
        }
        this.#pairs.count(pair, count);
        this.#text[position - STEP] = pair;
      }
      previous = symbol;
    }
    return position;
  }

  mergeBest(): Merge | undefined {
    const best = this.#pairs.takeBest();
    if (!best) return undefined;
    const merge = [this.#symbols.texts[best.left], this.#symbols.texts[best.right]] as const;
    const merged = this.#symbols.id(merge[0] + merge[1]);
    for (let first = best.start; first < best.end; first += BLOCK) {
      this.#mergeBlock(best.pair, merged, first, Math.min(best.end, first + BLOCK));
    }
    this.#pairs.queueFresh();
    const formed = this.#formed;
    for (let i = 0; i < formed.length; i += 2) this.#pairs.list(formed.get(i), formed.get(i + 1));
    formed.length = 0;
    return merge;
  }

  #mergeBlock(pair: number, merged: number, first: number, last: number): void {
    const text = this.#text;
    const { positions } = this.#pairs;
    // Loads that depend on nothing are fetched together. Merging would wait for each in turn.
    let fetched = 0;
    for (let i = first; i < last; i++) fetched |= text[positions[i] - STEP] | text[positions[i] + STEP];
    this.prefetched = fetched;
    for (let i = first; i < last; i++) if (text[positions[i]] === pair) this.#mergeAt(positions[i], merged);
  }

  /** The length of the symbol that starts just before this place, or ends in it. */
  #lengthAt(place: number): number {
    return this.#text[place] < 0 ? -this.#text[place] : STEP;
  }

  #mergeAt(position: number, merged: number): void {
    const text = this.#text;
    const previous = position - this.#lengthAt(position - STEP);
    if (text[previous] !== NO_PAIR) this.#grow(previous, text[previous], 1, merged);
    const second = position + this.#lengthAt(position + STEP);
    // A word's last character stays NO_PAIR for good, so its last symbol needs no lengths.
    if (text[second] === NO_PAIR) text[position] = NO_PAIR;
    else {
      this.#grow(position, text[second], 0, merged);
      const length = second + this.#lengthAt(second + STEP) - position;
      text[second] = text[position + STEP] = text[position + length - STEP] = -length;
    }
  }

  #grow(position: number, pair: number, side: 0 | 1, merged: number): void {
    this.#text[position] = this.#pairs.grow(pair, side, merged, this.#text[position + 1]);
    this.#formed.push(this.#text[position]);
    this.#formed.push(position);
  }
}

/** Merges the most frequent pair up to `limit` times. */
export function learnMerges(counts: WordCounts, limit: number): Merge[] {
  const learner = new Learner(counts);
  const merges: Merge[] = [];
  while (merges.length < limit) {
    const merge = learner.mergeBest();
    if (!merge) break;
    merges.push(merge);
  }
  return merges;
}
