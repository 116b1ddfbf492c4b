const TABLE_SIZE = 1 << 18;
/** What Morfessor takes for the logarithm of zero, where an annotated morph is not in the lexicon. */
export const MISSING_MORPH = -9999.9;

let xLogXTable = new Float64Array(0);

export function xLogX(x: number): number {
  return x > 0 ? x * Math.log(x) : 0;
}

/** For whole numbers, in the innermost loop. */
function g(count: number): number {
  return count < TABLE_SIZE ? xLogXTable[count] : count * Math.log(count);
}

const SMALL_LOG_FACTORIALS = [0];
for (let n = 1; n < 20; n++) SMALL_LOG_FACTORIALS.push(SMALL_LOG_FACTORIALS[n - 1] + Math.log(n));

/** With Stirling's formula from 20 on, as in Morfessor. */
function logFactorial(n: number): number {
  if (n < 20) return n < 2 ? 0 : SMALL_LOG_FACTORIALS[n];
  const nLogN = g(n);
  return nLogN - n + 0.5 * (nLogN / n + Math.log(2 * Math.PI));
}

function logChoose(n: number, k: number): number {
  return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/** A morph, as far as the cost is concerned. Its letters are a range of one shared array. */
export interface Morph {
  start: number;
  end: number;
  count: number;
  /** Its occurrences in the annotated words. */
  annotated: number;
}

/** The description length of a corpus and its lexicon, in nats, kept up to date as counts change. */
export class Cost {
  /** B, the word tokens; N, the morph tokens; M, the morph types; L, the letters of the lexicon. */
  words = 0;
  tokens = 0;
  types = 0;
  #letters = 0;
  /** Σ c ln c over morphs, and Σ k ln k over the lexicon's letters. */
  #morphSum = 0;
  #letterSum = 0;
  readonly #letterCounts: Int32Array;
  #annotatedWords = 0;
  #annotatedTokens = 0;
  #annotatedSum = 0;
  #annotatedWeight = 0;

  /** `text` holds letters as numbers below `alphabet`. `weight` is α, that of the corpus. */
  constructor(
    private readonly text: Int32Array,
    private readonly alphabet: number,
    private readonly weight: number,
  ) {
    this.#letterCounts = new Int32Array(alphabet);
    if (xLogXTable.length === 0) {
      xLogXTable = new Float64Array(TABLE_SIZE);
      for (let x = 2; x < TABLE_SIZE; x++) xLogXTable[x] = xLogX(x);
    }
  }

  change(morph: Morph, by: number): void {
    const [before, after] = [morph.count, morph.count + by];
    morph.count = after;
    this.tokens += by;
    this.#morphSum += g(after) - g(before);
    if (morph.annotated > 0) this.#annotatedSum += morph.annotated * (logCount(after) - logCount(before));
    if (before > 0 && after > 0) return;
    const sign = before === 0 ? 1 : -1;
    let difference = 0;
    for (let at = morph.start; at < morph.end; at++) {
      const count = this.#letterCounts[this.text[at]];
      this.#letterCounts[this.text[at]] = count + sign;
      difference += g(count + sign) - g(count);
    }
    this.#letterSum += difference;
    this.#letters += sign * (morph.end - morph.start);
    this.types += sign;
  }

  /** Takes the morphs' `annotated` counts anew. `weight` is β. */
  annotate(words: number, morphs: Iterable<Morph>, weight = (this.weight * this.words) / words): void {
    [this.#annotatedWords, this.#annotatedWeight, this.#annotatedTokens, this.#annotatedSum] = [words, weight, 0, 0];
    for (const { annotated, count } of morphs) {
      this.#annotatedTokens += annotated;
      this.#annotatedSum += annotated * logCount(count);
    }
  }

  total(): number {
    const { words, tokens, types } = this;
    const corpus = this.weight * (g(tokens + words) - g(words) - this.#morphSum) + logChoose(tokens - 1, types - 1);
    const symbols = this.#letters + types;
    const lexicon =
      g(symbols) - g(types) - this.#letterSum - logFactorial(types) + logChoose(symbols - 1, this.alphabet);
    if (this.#annotatedWords === 0) return corpus + lexicon;
    const annotated =
      (this.#annotatedTokens + this.#annotatedWords) * Math.log(tokens + words) -
      this.#annotatedWords * Math.log(words) -
      this.#annotatedSum;
    return corpus + lexicon + this.#annotatedWeight * annotated;
  }
}

function logCount(count: number): number {
  return count > 0 ? Math.log(count) : MISSING_MORPH;
}
