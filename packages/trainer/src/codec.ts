import { join } from "node:path";
import { readJson, writeJson } from "@morphgrid/common";
import {
  canonical,
  type SentenceHabits,
  sentenceFinder,
  splitBy,
  type Tokenizer,
  tokenizerFor,
} from "@morphgrid/corpora";
import { joinTokens, loadSegmenter, markWords, type Segmenter } from "@morphgrid/segmentation";
import { type AnnotatedSentence, TagCoder, type TagCoderData } from "@morphgrid/tagging";
import { END, UNKNOWN, Vocabulary } from "./vocabulary.ts";

export const CODEC_FILE = "codec.json";
const FORMAT = 1;
const RUN = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*`;
/** The words that a model without `text` has learnt. */
const PLAIN_WORD = new RegExp(
  String.raw`${RUN}(?:(?:['’:-]|(?<=\p{N})[.,](?=\p{N}))${RUN})*|\P{White_Space}[\p{M}\p{Cf}]*`,
  "gu",
);

export interface CodecData {
  tokens: string[];
  /** The lines of the source segmenter's model. */
  sourceSegmenter: readonly string[];
  /** Pieces in the longest source sentence of the training text. */
  longestSource: number;
  sourceSettings: Record<string, unknown>;
  /** Only if the source segmenter has a vocabulary threshold. */
  sourcePieceCounts?: [string, number][];
  /** `first` is the id of the coder's number 0. */
  sourceTags?: TagCoderData & { first: number };
  /** Set if the target side is lemmas. */
  lemmas?: true;
  /** A model of version 0.1.0 lacks this. It has learnt its text as it was spelt, and takes each line whole. */
  text?: { letters: string; sentences: SentenceHabits; spellsTarget: boolean };
}

export function writeCodec(folder: string, data: CodecData): void {
  writeJson(join(folder, CODEC_FILE), { format: FORMAT, ...data });
}

/** For each token of an encoded corpus, its id in a parent model, or -1. */
export function findInherited(data: string, parent: string): Int32Array {
  const [ours, theirs] = [data, parent].map((folder) => readJson<CodecData>(join(folder, CODEC_FILE)).tokens);
  const ids = new Map(theirs.map((token, id) => [token, id]));
  return Int32Array.from(ours, (token, id) => (id <= END ? id : (ids.get(token) ?? -1)));
}

/** Turns sentences into a model's ids, and its ids into raw text. */
export class Codec {
  readonly writesLemmas: boolean;
  /** Together they read new text as the training text was read. */
  readonly spell: (line: string) => string;
  readonly tokenize: Tokenizer;
  readonly #findSentences?: (line: AnnotatedSentence) => number[];
  readonly #spellsTarget: boolean;
  readonly #vocabulary: Vocabulary;
  readonly #segmenter: Segmenter;
  readonly #longestPart: number;
  readonly #tags?: { coder: TagCoder; first: number };

  constructor(folder: string) {
    const data = readJson<CodecData & { format: number }>(join(folder, CODEC_FILE));
    if (data.format !== FORMAT) throw new Error(`${folder}: this model was made by a newer morphgrid.`);
    this.writesLemmas = data.lemmas ?? false;
    this.spell = data.text ? canonical : (line) => line;
    this.tokenize = data.text ? tokenizerFor(data.text.letters) : splitBy(PLAIN_WORD);
    this.#findSentences = data.text && sentenceFinder(data.text.sentences);
    this.#spellsTarget = data.text?.spellsTarget ?? false;
    this.#vocabulary = new Vocabulary(data.tokens);
    this.#segmenter = loadSegmenter(data.sourceSegmenter, data.sourceSettings, {
      pieceCounts: data.sourcePieceCounts && new Map(data.sourcePieceCounts),
    });
    this.#longestPart = Math.max(2 * data.longestSource, 256);
    this.#tags = data.sourceTags && { coder: new TagCoder(data.sourceTags), first: data.sourceTags.first };
  }

  /** The words that it has had to encode with the unknown token. */
  readonly unknownWords: string[] = [];

  /** For each line, its parts. One with more sentences than those of training, or far longer, is cut up, so that none of it is lost. */
  async encode(sentences: readonly AnnotatedSentence[]): Promise<number[][][]> {
    await this.#segmenter.prepare?.(sentences.flatMap(({ words }) => words));
    return sentences.map((sentence) => this.#encodeSentence(sentence));
  }

  /** The characters of those words that it has never seen. */
  unseenCharacters(): string[] {
    const seen = new Set(this.#vocabulary.tokens.slice(END + 1).join(""));
    return [...this.unknownWords.join("")].filter((character) => !seen.has(character));
  }

  #encodeSentence(sentence: AnnotatedSentence): number[][] {
    const parts: number[][] = [];
    const starts = new Set(this.#findSentences?.(sentence));
    const { coder, first = 0 } = this.#tags ?? {};
    const layers = coder?.encode(sentence) ?? [];
    const spaces = sentence.spaces.map((space, i) => (starts.has(i) ? " " : space));
    for (const [i, word] of markWords({ ...sentence, spaces }).entries()) {
      const ids = [...layers.map((tags) => first + tags[i]), ...this.#vocabulary.encode(word, this.#segmenter)];
      if (ids.includes(UNKNOWN)) this.unknownWords.push(sentence.words[i]);
      if (starts.has(i)) parts.push([]);
      for (let start = 0; start < ids.length; start += this.#longestPart) {
        const chunk = ids.slice(start, start + this.#longestPart);
        const last = parts.at(-1);
        if (last && last.length + chunk.length <= this.#longestPart) last.push(...chunk);
        else parts.push(chunk);
      }
    }
    return parts;
  }

  /** One text, or several if end symbols divide the ids. */
  decode(ids: readonly number[]): string[] {
    const parts: number[][] = [[]];
    for (const id of ids) {
      if (id === END) parts.push([]);
      else if (id !== UNKNOWN || !this.#spellsTarget) parts[parts.length - 1].push(id);
    }
    return parts.map((part) => this.spell(joinTokens(this.#vocabulary.decode(part).join(" "))));
  }
}
