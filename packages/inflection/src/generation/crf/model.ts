import { groupBy, PairTable, Symbols } from "@morphgrid/common";
import type { Entry, Lexicon } from "../lexicon.ts";
import type { Slot } from "../representations.ts";
import { addFrequencies, type Factor, Weights } from "../weights.ts";
import { type Link, marginalsOf } from "./chain.ts";
import { isAffix, tagOf } from "./tags.ts";

/** Time goes with the square of this. */
const MOST_TAGS = 24;
/** Within so many words, a stem counts as near, wherever it stands. */
const NEAR = 4;
const NO_PARTS: number[] = [];

/** The tags that a word may have, commonest first. */
interface Choices {
  tags: number[];
  counts: number[];
  entries: Entry[][];
}

interface Position {
  choices: Choices;
  own: ArrayLike<number>;
  transition: ArrayLike<number>;
}

/** A linear-chain CRF over the tags that each stem was seen with. Transitions depend on the words too. */
export class Crf {
  readonly #tags = new Symbols();
  readonly #partsOfTags: number[][] = [];
  readonly #pairs = new PairTable();
  readonly #partsOfPairs: number[][] = [];
  readonly #choices = new Map<readonly Entry[], Choices>();

  constructor(
    private readonly lexicon: Lexicon,
    readonly weights = new Weights(),
  ) {
    this.numberOf([]);
    for (const part of weights.parts.texts) {
      const [, before, after] = /^\((.*)\) then \((.*)\)$/s.exec(part) ?? [];
      if (before !== undefined) this.pairParts(this.#number(before), this.#number(after), true);
    }
  }

  #number(text: string): number {
    const tag = this.#tags.id(text);
    this.#partsOfTags[tag] ??= [`(${text})`, ...text.split("\t").filter(Boolean)].map((part) =>
      this.weights.parts.id(part),
    );
    return tag;
  }

  numberOf(inflection: readonly string[]): number {
    return this.#number(tagOf(inflection).join("\t"));
  }

  /** Affixes are too many to pair them all, so they have only the pairs that training has shown. */
  pairParts(before: number, after: number, shown = false): number[] {
    const known = this.#pairs.get(before, after);
    if (known >= 0) return this.#partsOfPairs[known];
    const texts = [this.#tags.texts[before], this.#tags.texts[after]];
    const affixes = isAffix(texts[0]) || isAffix(texts[1]);
    if (affixes && !shown) return NO_PARTS;
    const [first, second] = texts.map((text) => text.split("\t"));
    const agreement = affixes ? [] : [0, 1, 2].map((i) => `${i} ${first[i] ?? ""} then ${second[i] ?? ""}`);
    const parts = [`(${texts[0]}) then (${texts[1]})`, ...agreement].map((part) => this.weights.parts.id(part));
    this.#pairs.add(before, after, this.#partsOfPairs.push(parts) - 1);
    return parts;
  }

  #choicesOf(candidates: readonly Entry[], stem: string): Choices {
    const known = this.#choices.get(candidates);
    if (known) return known;
    const groups = [...groupBy(candidates, ({ inflection }) => this.numberOf(inflection))]
      .map(([tag, entries]) => ({ tag, entries, count: entries.reduce((total, { count }) => total + count, 0) }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_TAGS);
    if (groups.length === 0) groups.push({ tag: 0, entries: [], count: 1 });
    const choices = {
      tags: groups.map(({ tag }) => tag),
      counts: groups.map(({ count }) => count),
      entries: groups.map(({ entries }) => entries),
    };
    if (candidates === this.lexicon.entriesOf(stem)) this.#choices.set(candidates, choices);
    return choices;
  }

  /** `number` turns the names of features into those of the weights. */
  lay(
    slots: readonly Pick<Slot, "stem" | "candidates">[],
    number: (features: string[]) => ArrayLike<number>,
  ): Position[] {
    const stem = (at: number): string => slots[at]?.stem ?? "";
    const categories = slots.map((slot) => this.lexicon.entriesOf(slot.stem)[0]?.category ?? "?");
    const category = (at: number): string => categories[at] ?? "";
    const all = slots.map((slot) => this.#choicesOf(slot.candidates, slot.stem));
    return all.map((choices, at) => {
      const near = (from: number, to: number): string[] => slots.slice(Math.max(0, from), to).map((slot) => slot.stem);
      const own = (): string[] => [
        "always",
        ...[-2, -1, 0, 1, 2].flatMap((by) => [`stem${by} ${stem(at + by)}`, `category${by} ${category(at + by)}`]),
        ...[-2, -1, 0, 1].flatMap((by) => [
          `stems${by} ${stem(at + by)} ${stem(at + by + 1)}`,
          `categories${by} ${category(at + by)} ${category(at + by + 1)}`,
        ]),
        `last ${category(at)} ${stem(slots.length - 1)}`,
        ...new Set(near(at - NEAR, at).map((other) => `earlier ${category(at)} ${other}`)),
        ...new Set(near(at + 1, at + 1 + NEAR).map((other) => `later ${category(at)} ${other}`)),
      ];
      const transition = [
        "then",
        `then ${category(at - 1)} ${category(at)}`,
        `after ${stem(at - 1)}`,
        `before ${stem(at)}`,
      ];
      const open = choices.tags.length > 1;
      return {
        choices,
        own: number(open ? own() : []),
        transition: number(open || all[at - 1]?.tags.length > 1 ? transition : []),
      };
    });
  }

  factors(positions: readonly Position[]): { own: Factor; pairs: Factor }[] {
    return positions.map(({ choices: { tags }, own, transition }, at) => {
      const pairs: number[][] = [];
      for (const before of positions[at - 1]?.choices.tags ?? [0])
        for (const tag of tags) pairs.push(this.pairParts(before, tag));
      return {
        own: { features: own, options: tags.map((tag) => this.#partsOfTags[tag]) },
        pairs: { features: transition, options: pairs },
      };
    });
  }

  score(positions: readonly Position[], factors = this.factors(positions), right?: readonly number[]): Link[] {
    return factors.map(({ own, pairs }, at) => ({
      own: addFrequencies(this.weights.score(own), positions[at].choices.counts, right?.[at]),
      pairs: this.weights.score(pairs),
    }));
  }

  observe(positions: readonly Position[], right: readonly number[]): void {
    const tags = positions.map(({ choices }, at) => choices.tags[right[at]]);
    for (const [at, { own, transition }] of positions.entries()) {
      this.weights.observe(own, this.#partsOfTags[tags[at]]);
      this.weights.observe(transition, this.pairParts(tags[at - 1] ?? 0, tags[at], true));
    }
  }

  learn(positions: readonly Position[], right: readonly number[]): void {
    const factors = this.factors(positions);
    for (const [at, { own, pairs }] of marginalsOf(this.score(positions, factors, right)).links.entries()) {
      this.weights.learn(factors[at].own, own, right[at]);
      this.weights.learn(factors[at].pairs, pairs, (right[at - 1] ?? 0) * own.length + right[at]);
    }
  }
}
