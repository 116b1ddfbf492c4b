import { foldCase, sum } from "@morphgrid/common";
import { type MorphCounts, MorphLexicon } from "../morfessor/lexicon.ts";
import { cutAt, cutsOf } from "../words.ts";
import type { StemLengths } from "./stems.ts";

/** Letters or digits, with any suffix after an apostrophe. Punctuation around a run stays with its neighbour. */
const RUN = /[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*(?:['’][\p{L}\p{M}\p{Cf}]+)*/gu;
const MIN_GUESSED_LENGTH = 3;

/** What the hybrid has learnt. */
export interface HybridModel {
  language: string;
  /** A word without a usable analysis stays whole unless one cut is this many times as likely as any other choice. */
  guessOdds: number;
  /** Morfessor's lexicon, which chooses among cuts. */
  lexicon: MorphCounts;
  /** What follows the stem in the words that have only one. */
  suffixes: ReadonlySet<string>;
  /** A lexicon of the morphs inside those suffixes, if they are to be split. */
  suffixLexicon?: MorphCounts;
}

/** The lowercased parts of a word that are analysed. */
export function runsOf(word: string, language: string): string[] {
  return foldCase(word, language).match(RUN) ?? [];
}

/** Cuts words after their stems. */
export class StemCutter {
  readonly #lexicon: MorphLexicon;
  readonly #suffixLexicon: MorphLexicon | undefined;
  readonly #longestSuffix: number;

  constructor(
    private readonly model: HybridModel,
    private readonly stemsOf: (run: string) => StemLengths,
  ) {
    this.#lexicon = new MorphLexicon(model.lexicon, 1);
    this.#suffixLexicon = model.suffixLexicon && new MorphLexicon(model.suffixLexicon);
    this.#longestSuffix = [...model.suffixes].reduce((longest, { length }) => Math.max(longest, length), 0);
  }

  /** The possible lengths of a run's stem, the chosen one first. */
  #rankStems(run: string): readonly number[] {
    const analysed = this.stemsOf(run);
    const lengths = analysed?.length ? analysed : this.#guessStems(run);
    if (lengths.length === 1) return lengths;
    const ranked = lengths
      .map((length) => ({ length, cost: sum(cutAt(run, [length]).map((morph) => this.#lexicon.cost(morph))) }))
      .sort((a, b) => a.cost - b.cost);
    const unsure = lengths !== analysed && ranked[1].cost - ranked[0].cost < Math.log(this.model.guessOdds);
    return [...new Set([...(unsure ? [run.length] : []), ...ranked.map(({ length }) => length)])];
  }

  /** No cut, or one before any known suffix. */
  #guessStems(run: string): number[] {
    const lengths = [run.length];
    if ([...run].length < MIN_GUESSED_LENGTH) return lengths;
    for (let length = Math.max(1, run.length - this.#longestSuffix); length < run.length; length++) {
      if (this.model.suffixes.has(run.slice(length))) lengths.push(length);
    }
    return lengths;
  }

  /** Cuts each run after its stem of this rank, or else its least likely one. */
  #cut(word: string, rank: number): string[] {
    const cuts = [...foldCase(word, this.model.language).matchAll(RUN)].flatMap(({ 0: run, index }) => {
      const stems = this.#rankStems(run);
      const stem = stems[Math.min(rank, stems.length - 1)];
      if (stem >= run.length) return [];
      const inner = cutsOf(this.#suffixLexicon?.split(run.slice(stem)) ?? []);
      return [0, ...inner].map((cut) => index + stem + cut);
    });
    return cutAt(word, cuts);
  }

  split(word: string): string[] {
    return this.#cut(word, 0);
  }

  /** The chosen segmentation, then those that lost. */
  candidates(word: string): string[][] {
    const ranks = runsOf(word, this.model.language).reduce(
      (most, run) => Math.max(most, this.#rankStems(run).length),
      1,
    );
    return Array.from({ length: ranks }, (_, rank) => this.#cut(word, rank));
  }
}
