import { join } from "node:path";
import {
  detach,
  InputError,
  IntList,
  isBlank,
  readLineBatches,
  readLines,
  seededRandom,
  writeJson,
} from "@morphgrid/common";
import { corpusFile, SIDES, type Side, tokenize } from "@morphgrid/corpora";
import { markWords, type Segmenter, splitMarkedWord, unmarkWord, type WordCounts } from "@morphgrid/segmentation";
import { writeCodec } from "./codec.ts";
import { Ragged, writeNpy } from "./npy.ts";
import { openSegmenter, type SideSegmenter } from "./side-segmenter.ts";
import { UNKNOWN, Vocabulary } from "./vocabulary.ts";

const MIN_DRAWS = 32;
const MAX_DRAWS = 1024;
/** Attention is quadratic, so a longer dev sentence is left out of the dev loss (but still scored). */
const MAX_DEV_CHARACTERS = 3000;

export interface EncodingFacts {
  vocabulary: number;
  targetVocabulary: number;
  piecesPerWord: Record<Side, number>;
}

/** One language's word types, and the segmentations of each. */
class Lexicon {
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

  async readTraining(path: string): Promise<Ragged> {
    const sentences = new Ragged();
    for await (const lines of readLineBatches(path)) {
      for (const line of lines) {
        const types = markWords(tokenize(line)).map(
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
    this.#limit = this.vocabulary.tokens.length;
    return sentences;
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
  readHeldOut(lines: readonly string[]): Ragged {
    const sentences = new Ragged();
    const typeOf = (word: string): number =>
      this.#types.get(word) ?? this.#addType(word, this.vocabulary.encode(word, this.segmenter, this.#limit));
    for (const line of lines) sentences.add(markWords(tokenize(line)).map(typeOf));
    return sentences;
  }

  write(folder: string, side: Side): void {
    this.#segmentations.write(folder, `${side}.segmentations`);
    this.#pools.write(folder, `${side}.pools`);
    writeNpy(folder, `${side}.plain`, this.#plain.view());
  }
}

interface EncodedSide {
  piecesPerWord: number;
  longest: number;
  /** Of the vocabulary so far. */
  size: number;
  pieceCounts?: WordCounts;
}

/** Writes a prepared corpus as the worker's integer data, with the codec that goes with it. */
export async function encodeCorpus(
  corpus: string,
  segmenters: Record<Side, SideSegmenter>,
  folder: string,
): Promise<EncodingFacts> {
  const dev = await Promise.all(SIDES.map((side) => readLines(corpusFile(corpus, "dev", side))));
  const usable = dev[0].map((_, i) =>
    dev.every((lines) => !isBlank(lines[i]) && lines[i].length <= MAX_DEV_CHARACTERS),
  );
  if (!usable.includes(true)) throw new InputError("Every dev sentence is over 3,000 characters long.");
  const vocabulary = new Vocabulary();

  async function encodeSide(side: Side): Promise<EncodedSide> {
    const train = corpusFile(corpus, "train", side);
    const heldOut = dev[SIDES.indexOf(side)].filter((_, i) => usable[i]);
    const { segmenter, pieceCounts } = await openSegmenter(segmenters[side], train, heldOut);
    const lexicon = new Lexicon(segmenter, vocabulary);
    (await lexicon.readTraining(train)).write(folder, `train.${side}`);
    lexicon.readHeldOut(heldOut).write(folder, `dev.${side}`);
    lexicon.write(folder, side);
    return {
      piecesPerWord: lexicon.pieces / lexicon.words,
      longest: lexicon.longestSentence,
      size: vocabulary.tokens.length,
      pieceCounts,
    };
  }

  // The target goes first, so that the output layer is the first rows of the embeddings.
  const target = await encodeSide("target");
  const source = await encodeSide("source");
  const sizes = { vocabulary: source.size, targetVocabulary: target.size };
  writeJson(join(folder, "data.json"), sizes);
  writeCodec(folder, {
    tokens: vocabulary.tokens,
    sourceSegmenter: segmenters.source.model,
    longestSource: source.longest,
    sourceSettings: segmenters.source.settings,
    sourcePieceCounts: source.pieceCounts && [...source.pieceCounts],
  });
  return { ...sizes, piecesPerWord: { source: source.piecesPerWord, target: target.piecesPerWord } };
}
