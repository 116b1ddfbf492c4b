import { fingerprint } from "@morphgrid/common";
import type { Pair } from "./formats/reader.ts";
import type { Languages } from "./languages.ts";
import { SIDES, type Side, type TestSet } from "./settings.ts";
import { normalize } from "./text/words.ts";

export interface Overlap {
  set: TestSet;
  line: number;
  exact: boolean;
}

/** Finds training pairs that give away a dev or test sentence, on either side. */
export class OverlapIndex {
  readonly #sentences: Record<Side, Map<number, { set: TestSet; line: number; text: string }[]>> = {
    source: new Map(),
    target: new Map(),
  };

  constructor(private readonly languages: Languages) {}

  add(set: TestSet, pair: Pair): void {
    const texts = { source: [pair.source], target: [pair.target, ...(pair.alternatives ?? [])] };
    for (const side of SIDES) {
      for (const text of texts[side]) {
        const key = fingerprint(normalize(text, this.languages[side]));
        const known = this.#sentences[side].get(key) ?? [];
        if (!known.some((other) => other.text === text)) known.push({ set, line: pair.line, text });
        this.#sentences[side].set(key, known);
      }
    }
  }

  hasSentence(side: Side, text: string): boolean {
    return this.#sentences[side].has(fingerprint(normalize(text, this.languages[side])));
  }

  /** Takes the fingerprints of a pair's normalised sentences. */
  has(source: number, target: number): boolean {
    return this.#sentences.source.has(source) || this.#sentences.target.has(target);
  }

  /** The closest held-out sentence to a pair for which `has` is true. */
  explain(pair: Pair): Overlap {
    const matches = SIDES.flatMap((side) => {
      const known = this.#sentences[side].get(fingerprint(normalize(pair[side], this.languages[side]))) ?? [];
      return known.map(({ set, line, text }) => ({ set, line, exact: text === pair[side] }));
    });
    return matches.find((match) => match.exact) ?? matches[0];
  }
}
