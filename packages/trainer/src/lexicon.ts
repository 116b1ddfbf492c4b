import { detach, IntList, seededRandom } from "@morphgrid/common";
import type { Sentence } from "@morphgrid/corpora";
import { markWords, type Segmenter, splitMarkedWord, unmarkWord } from "@morphgrid/segmentation";
import { Ragged, writeNpy } from "./npy.ts";
import { UNKNOWN, type Vocabulary } from "./vocabulary.ts";

const MIN_DRAWS = 32;
const MAX_DRAWS = 1024;

/** One language's word types, and the segmentations of each. */
export class Lexicon {
  readonly #types = new Map<string, number>();
  readonly #counts: number[] = [];
  readonly #segmentations = new Ragged();
  /** Each type's segmentation without dropout, and its length. */
  readonly #plain = new IntList();
  readonly #plainLengths = new IntList();
  readonly #pools = new Ragged();
  #limit = 0;
  words = 0;
  pieces = 0;
  longestSentence = 0;

  constructor(
    private readonly segmenter: Segmenter,
    private readonly vocabulary: Vocabulary,
  ) {}

  #addType(word: string, ids: readonly number[]): number {
    this.#types.set(detach(word), this.#plain.length);
    this.#plain.push(this.#segmentations.add(ids));
    this.#plainLengths.push(ids.length);
    return this.#counts.push(0) - 1;
  }

  #learn(marked: string, pieces?: string[]): number[] {
    if (this.segmenter.knows?.(unmarkWord(marked).word) === false) return [UNKNOWN];
    const tokens = splitMarkedWord(marked, (word) => pieces ?? this.segmenter.split(word));
    return tokens.map((token) => this.vocabulary.add(token));
  }

  async readTraining(batches: AsyncIterable<Sentence[]>): Promise<Ragged> {
    const sentences = new Ragged();
    for await (const batch of batches) {
      for (const sentence of batch) {
        const types = markWords(sentence).map(
          (word) => this.#types.get(word) ?? this.#addType(word, this.#learn(word)),
        );
        let length = 0;
        for (const type of types) {
          this.#counts[type]++;
          length += this.#plainLengths.get(type);
        }
        this.pieces += length;
        this.longestSentence = Math.max(this.longestSentence, length);
        sentences.add(types);
      }
    }
    this.words = sentences.items;
    this.#drawPools();
    if (!this.segmenter.knows) this.#addCharacters();
    this.#limit = this.vocabulary.tokens.length;
    return sentences;
  }

  /** So that any word can be spelt whose characters training has, even those that it has only inside larger pieces. */
  #addCharacters(): void {
    const characters = new Set<string>();
    for (const marked of this.#types.keys()) for (const character of unmarkWord(marked).word) characters.add(character);
    for (const character of characters) {
      const [token] = splitMarkedWord(markWords({ words: [character], spaces: ["", ""] })[0], (word) => [word]);
      for (const form of [token, `${token}@@`]) this.vocabulary.add(form);
    }
  }

  /** Independent draws, repeats included, so that picking one evenly is a draw from the segmenter. */
  #drawPools(): void {
    const { sample } = this.segmenter;
    if (!sample) return;
    const random = seededRandom(this.words);
    for (const [marked, type] of this.#types) {
      const { word } = unmarkWord(marked);
      const seen = new Map([[this.segmenter.split(word).join(" "), this.#plain.get(type)]]);
      const size = Math.min(MAX_DRAWS, Math.max(MIN_DRAWS, this.#counts[type]));
      const pool: number[] = [];
      while (pool.length < size) {
        const pieces = sample(word, random);
        const key = pieces.join(" ");
        const id = seen.get(key) ?? this.#segmentations.add(this.#learn(marked, pieces));
        seen.set(key, id);
        pool.push(id);
      }
      this.#pools.add(pool);
    }
  }

  /** Held-out text adds nothing to the vocabulary. */
  readHeldOut(heldOut: readonly Sentence[]): Ragged {
    const sentences = new Ragged();
    const typeOf = (word: string): number =>
      this.#types.get(word) ?? this.#addType(word, this.vocabulary.encode(word, this.segmenter, this.#limit));
    for (const sentence of heldOut) sentences.add(markWords(sentence).map(typeOf));
    return sentences;
  }

  write(folder: string, side: string): void {
    this.#segmentations.write(folder, `${side}.segmentations`);
    this.#pools.write(folder, `${side}.pools`);
    writeNpy(folder, `${side}.plain`, this.#plain.view());
  }
}
