import { IntList, lowercase, Symbols } from "@morphgrid/common";
import { canonical } from "../text/spelling.ts";
import type { Sentence, Tokenizer } from "../text/words.ts";
import { stemOf } from "./sketch.ts";

export interface SideStatistics {
  words: number;
  types: number;
  typeTokenRatio: number;
  /** The share of held-out words that are not here. Without held-out text, Good–Turing's estimate of it. */
  unseenRate: number;
}

const isWord = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** One side's word types, with case, and without punctuation. */
export class Lexicon {
  readonly #types = new Symbols();
  readonly #stems = new IntList();
  readonly #counts: number[] = [];

  constructor(
    private readonly language: string,
    private readonly tokenize: Tokenizer,
  ) {}

  /** Counts a sentence's words, and gives their stems. */
  add({ words }: Sentence): number[] {
    return words.map((word) => {
      const type = this.#types.id(word);
      if (type === this.#counts.length) {
        this.#stems.push(stemOf(lowercase(word, this.language)));
        this.#counts.push(0);
      }
      this.#counts[type]++;
      return this.#stems.get(type);
    });
  }

  characters(): Set<string> {
    const characters = new Set<string>();
    for (const type of this.#types.texts) for (const character of type) characters.add(character);
    return characters;
  }

  wordsOf(lines: readonly string[]): string[] {
    return lines.flatMap((text) => this.tokenize(canonical(text)).words.filter(isWord));
  }

  statistics(heldOut: readonly string[]): SideStatistics {
    const counts = this.#counts.filter((_, type) => isWord(this.#types.texts[type]));
    const words = counts.reduce((total, count) => total + count, 0);
    const tested = this.wordsOf(heldOut);
    const unseenRate =
      tested.length > 0
        ? tested.filter((word) => this.#types.find(word) === undefined).length / tested.length
        : counts.filter((count) => count === 1).length / (words || 1);
    return { words, types: counts.length, typeTokenRatio: counts.length / (words || 1), unseenRate };
  }
}
