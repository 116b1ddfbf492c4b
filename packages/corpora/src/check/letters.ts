import type { Sentence } from "../text/words.ts";

const SIGN = /^[\p{S}'’‘*#@!]$/u;
const APOSTROPHE = /['’‘]/;
const LETTER = /[\p{L}\p{M}]/u;
/** The share of all words, and the number, that a sign must stand in. */
const MIN_SHARE = 0.01;
const MIN_COUNT = 10;

/** Finds signs that a language seems to use as letters, such as the + of Wixarika, or an apostrophe that ends words. */
export class LetterFinder {
  readonly #inside = new Map<string, number>();
  /** Apostrophes at the end of a word, less those at the start of one. Quotation marks cancel. */
  #unmatched = 0;
  readonly #apostrophes = new Set<string>();
  #words = 0;

  add({ words, spaces }: Sentence): void {
    this.#words += words.length;
    for (let i = 0; i < words.length; i++) {
      const sign = words[i];
      if (sign.length > 1 || sign === "." || sign === "," || !SIGN.test(sign)) continue;
      const [follows, leads] = [i > 0 && spaces[i] === "", i + 1 < words.length && spaces[i + 1] === ""];
      const [after, before] = [follows && LETTER.test(words[i - 1]), leads && LETTER.test(words[i + 1])];
      if (APOSTROPHE.test(sign)) {
        if (after || before) this.#apostrophes.add(sign);
        this.#unmatched += before ? -1 : Number(follows);
      } else if (after && before) this.#inside.set(sign, (this.#inside.get(sign) ?? 0) + 1);
    }
  }

  letters(): string {
    const least = Math.max(MIN_COUNT, MIN_SHARE * this.#words);
    const inside = [...this.#inside].flatMap(([sign, count]) => (count >= least ? sign : []));
    return [...inside, ...(Math.abs(this.#unmatched) >= least ? this.#apostrophes : [])].sort().join("");
  }
}
