import { join } from "node:path";
import { readJson, writeJson } from "@morphgrid/common";
import { joinTokens, loadSegmenter, markWords, type Segmenter } from "@morphgrid/segmentation";
import { type AnnotatedSentence, TagCoder, type TagCoderData } from "@morphgrid/tagging";
import { END, Vocabulary } from "./vocabulary.ts";

export const CODEC_FILE = "codec.json";
const FORMAT = 1;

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
}

export function writeCodec(folder: string, data: CodecData): void {
  writeJson(join(folder, CODEC_FILE), { format: FORMAT, ...data });
}

/** Turns sentences into a model's ids, and its ids into raw text. */
export class Codec {
  readonly writesLemmas: boolean;
  readonly #vocabulary: Vocabulary;
  readonly #segmenter: Segmenter;
  readonly #longestPart: number;
  readonly #tags?: { coder: TagCoder; first: number };

  constructor(folder: string) {
    const data = readJson<CodecData & { format: number }>(join(folder, CODEC_FILE));
    if (data.format !== FORMAT) throw new Error(`${folder}: this model was made by a newer morphgrid.`);
    this.writesLemmas = data.lemmas ?? false;
    this.#vocabulary = new Vocabulary(data.tokens);
    this.#segmenter = loadSegmenter(data.sourceSegmenter, data.sourceSettings, {
      pieceCounts: data.sourcePieceCounts && new Map(data.sourcePieceCounts),
    });
    this.#longestPart = Math.max(2 * data.longestSource, 256);
    this.#tags = data.sourceTags && { coder: new TagCoder(data.sourceTags), first: data.sourceTags.first };
  }

  /** For each sentence, its parts. One far longer than any in training is cut up, so that none of it is lost. */
  async encode(sentences: readonly AnnotatedSentence[]): Promise<number[][][]> {
    await this.#segmenter.prepare?.(sentences.flatMap(({ words }) => words));
    return sentences.map((sentence) => this.#encodeSentence(sentence));
  }

  #encodeSentence(sentence: AnnotatedSentence): number[][] {
    const parts: number[][] = [];
    const { coder, first = 0 } = this.#tags ?? {};
    const layers = coder?.encode(sentence) ?? [];
    for (const [i, word] of markWords(sentence).entries()) {
      const ids = [...layers.map((tags) => first + tags[i]), ...this.#vocabulary.encode(word, this.#segmenter)];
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
      else parts[parts.length - 1].push(id);
    }
    return parts.map((part) => joinTokens(this.#vocabulary.decode(part).join(" ")));
  }
}
