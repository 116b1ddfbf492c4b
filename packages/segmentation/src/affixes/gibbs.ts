import { IntList, type Random } from "@morphgrid/common";
import { ROOT, Trie } from "../trie.ts";
import { chainChance, LONGEST_MORPH, type Morphs, type Priors } from "./model.ts";

const [PREFIX, STEM, SUFFIX] = [0, 1, 2];
const NO_MORPH = 0;

/** Add a substring's end to this, for its place among a word's substrings. */
function rowOf(start: number, length: number): number {
  return start * length - (start * (start + 1)) / 2 - 1;
}

/**
 * Resamples whole words' segmentations from the collapsed model: prefixes, one stem, suffixes.
 * A morph's id is three times the number of its substring, plus its class.
 */
export class AffixSampler {
  /** The number of distinct substrings. */
  readonly distinct: number;
  /** The ids of all substrings of each word, by start and then by end, and where each word's begin. */
  readonly #substrings: Int32Array;
  readonly #firstSubstring: number[] = [];
  /** For each letter of each word, the morph that starts there, and where each word's begin. */
  readonly #morphs: Int32Array;
  readonly #firstLetter = [0];
  readonly #counts: Int32Array;
  readonly #totals = new Float64Array(3);
  readonly #alphas: Float64Array;
  /** The chance of a morph is (count + α) × its class's scale. For affixes, the scale includes going on. */
  readonly #scales = new Float64Array(3);
  /** The weight of prefixes up to each place, of a stem and its suffixes from there, and of suffixes alone. */
  readonly #before = new Float64Array(LONGEST_MORPH + 1);
  readonly #fromStem = new Float64Array(LONGEST_MORPH + 1);
  readonly #after = new Float64Array(LONGEST_MORPH + 1);

  /** No word may be longer than LONGEST_MORPH. */
  constructor(
    private readonly words: readonly string[],
    private readonly settings: Priors & { minStem: number },
    private readonly random: Random,
  ) {
    const [trie, substrings] = [new Trie(), new IntList()];
    for (const [word, text] of words.entries()) {
      const letters = Array.from(text, (letter) => letter.codePointAt(0) as number);
      this.#firstSubstring.push(substrings.length);
      this.#firstLetter.push(this.#firstLetter[word] + letters.length);
      for (let start = 0; start < letters.length; start++) {
        for (let at = start, node = ROOT; at < letters.length; at++) {
          node = trie.grow(node, letters[at]);
          substrings.push(3 * node);
        }
      }
    }
    this.distinct = trie.size - 1;
    this.#substrings = substrings.view();
    this.#morphs = new Int32Array(this.#firstLetter[words.length]);
    this.#counts = new Int32Array(3 * trie.size);
    this.#alphas = Float64Array.of(settings.affixAlpha, settings.stemAlpha, settings.affixAlpha);
    for (let word = 0; word < words.length; word++) this.#scatter(word);
  }

  sweep(): void {
    for (let word = 0; word < this.words.length; word++) {
      this.#remove(word);
      this.#draw(word, this.#sumPaths(word));
    }
  }

  morphsOf(word: number): Morphs {
    const texts: string[][] = [[], [], []];
    let open = texts[PREFIX];
    for (const [at, letter] of [...this.words[word]].entries()) {
      const morph = this.#morphs[this.#firstLetter[word] + at];
      if (morph === NO_MORPH) open[open.length - 1] += letter;
      else {
        open = texts[morph % 3];
        open.push(letter);
      }
    }
    return { prefixes: texts[PREFIX], stem: texts[STEM][0], suffixes: texts[SUFFIX] };
  }

  #length(word: number): number {
    return this.#firstLetter[word + 1] - this.#firstLetter[word];
  }

  #substring(word: number, start: number, end: number): number {
    return this.#substrings[this.#firstSubstring[word] + rowOf(start, this.#length(word)) + end];
  }

  #chance(substring: number, kind: number): number {
    return (this.#counts[substring + kind] + this.#alphas[kind]) * this.#scales[kind];
  }

  /** Counts the morphs that have been placed in a word. */
  #count(word: number, by: number): void {
    for (let at = this.#firstLetter[word]; at < this.#firstLetter[word + 1]; at++) {
      const morph = this.#morphs[at];
      if (morph === NO_MORPH) continue;
      this.#counts[morph] += by;
      this.#totals[morph % 3] += by;
      if (by < 0) this.#morphs[at] = NO_MORPH;
    }
  }

  #place(word: number, start: number, end: number, kind: number): void {
    this.#morphs[this.#firstLetter[word] + start] = this.#substring(word, start, end) + kind;
  }

  #remove(word: number): void {
    this.#count(word, -1);
    for (let kind = PREFIX; kind <= SUFFIX; kind++) {
      const onward = kind === STEM ? 1 : chainChance(this.#totals[kind], this.#totals[STEM]);
      this.#scales[kind] = onward / (this.#totals[kind] + this.distinct * this.#alphas[kind]);
    }
  }

  /** Starts a word off in short morphs, cut at random. */
  #scatter(word: number): void {
    const length = this.#length(word);
    const stem = Math.min(this.settings.minStem, length);
    for (let start = 0, kind = PREFIX; start < length; ) {
      if (kind === PREFIX && (start === length - stem || this.random() < 0.5)) kind = STEM;
      const limit = kind === PREFIX ? length - stem : length;
      let end = start + (kind === STEM ? stem : 1);
      while (end < limit && this.random() < 0.5) end++;
      this.#place(word, start, end, kind);
      if (kind === STEM) kind = SUFFIX;
      start = end;
    }
    this.#count(word, 1);
  }

  /** Fills the tables of partial sums, and returns the sum over all segmentations. */
  #sumPaths(word: number): number {
    const length = this.#length(word);
    const stem = Math.min(this.settings.minStem, length);
    const before = this.#before;
    const after = this.#after;
    after[length] = 1;
    for (let start = length - 1; start >= 0; start--) {
      const row = this.#firstSubstring[word] + rowOf(start, length);
      after[start] = this.#fromStem[start] = before[start] = 0;
      for (let end = start + 1; end <= length; end++) {
        const substring = this.#substrings[row + end];
        after[start] += this.#chance(substring, SUFFIX) * after[end];
        if (end - start >= stem) this.#fromStem[start] += this.#chance(substring, STEM) * after[end];
      }
    }
    before[0] = 1;
    let total = 0;
    for (let start = 0; start <= length - stem; start++) {
      const row = this.#firstSubstring[word] + rowOf(start, length);
      for (let end = start + 1; end <= length - stem; end++)
        before[end] += before[start] * this.#chance(this.#substrings[row + end], PREFIX);
      total += before[start] * this.#fromStem[start];
    }
    return total;
  }

  /** Draws where the stem starts, then prefixes leftwards, then the stem and suffixes rightwards. */
  #draw(word: number, total: number): void {
    const length = this.#length(word);
    const stem = Math.min(this.settings.minStem, length);
    let stemStart = -1;
    for (let rest = this.random() * total; rest >= 0 && stemStart < length - stem; ) {
      stemStart++;
      rest -= this.#before[stemStart] * this.#fromStem[stemStart];
    }
    for (let end = stemStart, start = end; end > 0; end = start) {
      for (let rest = this.random() * this.#before[end]; rest >= 0 && start > 0; ) {
        start--;
        rest -= this.#before[start] * this.#chance(this.#substring(word, start, end), PREFIX);
      }
      this.#place(word, start, end, PREFIX);
    }
    for (let start = stemStart, end = start + stem - 1, kind = STEM; start < length; start = end, kind = SUFFIX) {
      for (
        let rest = this.random() * (kind === STEM ? this.#fromStem : this.#after)[start];
        rest >= 0 && end < length;
      ) {
        end++;
        rest -= this.#chance(this.#substring(word, start, end), kind) * this.#after[end];
      }
      this.#place(word, start, end, kind);
    }
    this.#count(word, 1);
  }
}
