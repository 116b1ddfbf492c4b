import { InputError, IntList, lowercase, PairTable, Symbols } from "@morphgrid/common";
import type { Languages } from "../languages.ts";
import { type Link, symmetrise } from "./symmetrise.ts";

/** The words of a sentence and of its translation. */
export type WordPair = readonly [source: readonly string[], target: readonly string[]];

export interface AlignerSettings extends Languages {
  /** How strongly links are drawn to the diagonal. 0 gives plain IBM Model 1. */
  tension: number;
  /** The prior chance that a word translates nothing. */
  nullChance: number;
}

/** The empty word has id 0 in both languages. */
export const NULL = 0;
/** The probability of a translation that training never saw. */
const FLOOR = 1e-9;
/** Time and memory go with the product of the lengths. */
const MAX_WORDS = 1000;

/** Direction 0 explains target words by source words; direction 1 the reverse. */
export type Direction = 0 | 1;

/** IBM Model 1 with a diagonal prior, in both directions. */
export class AlignmentModel {
  readonly words = [new Symbols(), new Symbols()] as const;
  /** The cell of each source and target word that have met. */
  readonly cells = new PairTable();
  /** Each cell's source word and target word. */
  readonly owners = [new IntList(), new IntList()] as const;
  /** For each cell, p(target word | source word) and p(source word | target word). */
  chances: [Float64Array, Float64Array] = [new Float64Array(), new Float64Array()];

  constructor(readonly settings: AlignerSettings) {
    for (const words of this.words) words.id("");
  }

  get size(): number {
    return this.owners[0].length;
  }

  /** The cell of two words, made if need be. */
  cellOf(source: number, target: number): number {
    const cell = this.cells.get(source, target);
    if (cell >= 0) return cell;
    this.cells.add(source, target, this.size);
    this.owners[0].push(source);
    this.owners[1].push(target);
    return this.size - 1;
  }

  lowercased(pair: WordPair): string[][] {
    return pair.map((words, side) =>
      words.map((word) => lowercase(word, side ? this.settings.target : this.settings.source)),
    );
  }

  /**
   * For the word at `position`, fills `weights` with the joint probability of it and each origin,
   * and `cells` with their cells. Index 0 is the empty word. Returns the total.
   */
  weighOrigins(
    ids: readonly ArrayLike<number>[],
    direction: Direction,
    position: number,
    weights: Float64Array,
    cells: Int32Array,
  ): number {
    const [origins, words] = [ids[direction], ids[1 - direction]];
    const { tension, nullChance } = this.settings;
    const word = words[position];
    const chances = this.chances[direction];
    let prior = 0;
    for (let i = 0; i < origins.length; i++) {
      weights[i + 1] = Math.exp(-tension * Math.abs((i + 0.5) / origins.length - (position + 0.5) / words.length));
      prior += weights[i + 1];
    }
    let total = 0;
    for (let i = 0; i <= origins.length; i++) {
      const origin = i === 0 ? NULL : origins[i - 1];
      cells[i] =
        origin < 0 || word < 0 ? -1 : direction === 0 ? this.cells.get(origin, word) : this.cells.get(word, origin);
      const chance = cells[i] < 0 ? FLOOR : Math.max(FLOOR, chances[cells[i]]);
      weights[i] = chance * (i === 0 ? nullChance : ((1 - nullChance) * weights[i]) / prior);
      total += weights[i];
    }
    return total;
  }

  /** For each word of one side, the position of its likeliest origin on the other, or -1. Unseen words follow the diagonal. */
  origins(pair: WordPair, direction: Direction = 0): number[] {
    if (pair.some((words) => words.length > MAX_WORDS)) return pair[1 - direction].map(() => -1);
    const ids = this.lowercased(pair).map((words, side) => words.map((word) => this.words[side].find(word) ?? -1));
    const weights = new Float64Array(ids[direction].length + 1);
    const cells = new Int32Array(weights.length);
    return ids[1 - direction].map((_, position) => {
      this.weighOrigins(ids, direction, position, weights, cells);
      return weights.indexOf(Math.max(...weights)) - 1;
    });
  }

  /** Links between source and target positions, counted from 0. */
  align(pair: WordPair): Link[] {
    if (pair.some((words) => words.length > MAX_WORDS))
      throw new InputError("a sentence to align may have at most 1,000 words");
    const [forward, backward] = ([0, 1] as const).map((direction) =>
      this.origins(pair, direction).flatMap((origin, position): Link[] =>
        origin < 0 ? [] : [direction === 0 ? [origin, position] : [position, origin]],
      ),
    );
    return symmetrise(forward, backward);
  }
}
