import { sum } from "@morphgrid/common";
import type { WordCounts } from "../segmenter.ts";
import { PieceIndex } from "../trie.ts";
import { cutAt, nextCharacter, tally } from "../words.ts";
import { xLogX } from "./cost.ts";
import type { SegmentedWord } from "./train.ts";

const LONGEST_MORPH = 30;

/** All that Morfessor needs to cut new words. */
export interface MorphCounts {
  morphs: WordCounts;
  /** The number of word tokens. */
  words: number;
}

export function countMorphs(words: readonly SegmentedWord[]): MorphCounts {
  const morphs = new Map<string, number>();
  for (const word of words) for (const morph of word.morphs) morphs.set(morph, (morphs.get(morph) ?? 0) + word.count);
  return { morphs, words: sum(words.map(({ count }) => count)) };
}

/** Prices morphs in nats, and finds a word's cheapest segmentation. With `smoothing` (λ), any string can be a morph. */
export class MorphLexicon {
  readonly #morphs: WordCounts;
  readonly #index: PieceIndex;
  readonly #costs: number[];
  readonly #logTokens: number;
  /** ln k for each letter of the lexicon. */
  readonly #letterLogs: Map<number | undefined, number>;
  readonly #letters: number;
  /** What an unknown morph costs before its letters. */
  readonly #newMorphCost: number;

  constructor(
    { morphs, words }: MorphCounts,
    private readonly smoothing = 0,
  ) {
    this.#morphs = morphs;
    this.#index = new PieceIndex([...morphs.keys()]);
    this.#logTokens = Math.log(sum(morphs.values()) + words + smoothing);
    this.#costs = Array.from(morphs.values(), (count) => this.#logTokens - Math.log(count + smoothing));
    const letters = tally([...morphs.keys()].join(""));
    this.#letterLogs = new Map(Array.from(letters, ([letter, count]) => [letter.codePointAt(0), Math.log(count)]));
    this.#letters = sum(letters.values());
    const { size } = morphs;
    this.#newMorphCost =
      this.#logTokens - Math.log(smoothing) + xLogX(size + smoothing) - xLogX(size) - Math.log(size + 1);
  }

  #unknownCost(length: number, letterLogs: number): number {
    return this.#newMorphCost + (length + 1) * Math.log(this.#letters + length + 1) - letterLogs;
  }

  cost(morph: string): number {
    const count = this.#morphs.get(morph);
    if (count !== undefined) return this.#logTokens - Math.log(count + this.smoothing);
    const logs = Array.from(morph, (letter) => this.#letterLogs.get(letter.codePointAt(0)) ?? 0);
    return this.#unknownCost(logs.length, sum(logs));
  }

  split(word: string): string[] {
    const costs = new Array<number>(word.length + 1).fill(Infinity);
    const origins = new Array<number>(word.length + 1).fill(0);
    // Without smoothing, an unknown letter stands alone and is the last resort.
    const lastResort = word.length * this.#logTokens + 1;
    costs[0] = 0;
    for (let start = 0; start < word.length; start = nextCharacter(word, start)) {
      const known = new Map<number, number>();
      this.#index.match(word, start, (id, end) => known.set(end, this.#costs[id]));
      const reach = this.smoothing > 0 ? word.length : Math.max(start + 1, ...known.keys());
      for (let end = start, length = 1, logs = 0; end < reach && length <= LONGEST_MORPH; length++) {
        if (this.smoothing > 0) logs += this.#letterLogs.get(word.codePointAt(end)) ?? 0;
        end = nextCharacter(word, end);
        const unknown = this.smoothing > 0 ? this.#unknownCost(length, logs) : length === 1 ? lastResort : Infinity;
        const cost = costs[start] + (known.get(end) ?? unknown);
        if (cost < costs[end]) [costs[end], origins[end]] = [cost, start];
      }
    }
    const cuts: number[] = [];
    for (let at = origins[word.length]; at > 0; at = origins[at]) cuts.push(at);
    return cutAt(word, cuts.reverse());
  }
}
