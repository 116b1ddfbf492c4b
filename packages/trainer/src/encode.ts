import { join } from "node:path";
import { InputError, IntList, isBlank, readLineBatches, readLines, writeJson } from "@morphgrid/common";
import { corpusFile, HabitLearner, lettersIn, type Part, SIDES, type Side, tokenizerIn } from "@morphgrid/corpora";
import { joinTokens, markWords, type WordCounts } from "@morphgrid/segmentation";
import {
  type AnnotatedSentence,
  asLemmas,
  readAnnotated,
  TagCoder,
  type TagType,
  tokenizerOf,
} from "@morphgrid/tagging";
import { writeCodec } from "./codec.ts";
import { Lexicon } from "./lexicon.ts";
import { Ragged, writeNpy } from "./npy.ts";
import { openSegmenter, type SideSegmenter } from "./side-segmenter.ts";
import { Vocabulary } from "./vocabulary.ts";

/** Attention is quadratic, so a longer dev sentence is left out of validation (but still scored). */
const MAX_DEV_CHARACTERS = 3000;

export interface EncodingFacts {
  vocabulary: number;
  targetVocabulary: number;
  /** The number of tags in each layer. */
  targetTags?: number[];
  piecesPerWord: Record<Side, number>;
}

export interface SideEncoding extends SideSegmenter {
  /** A folder of annotated text, whose words are used in place of the corpus's. */
  annotation?: string;
  tags?: { type: TagType; noise: number };
  /** Whether lemmas stand in place of the words, whose forms are then written apart. */
  lemmas?: true;
}

export function annotatedFile(folder: string, part: string): string {
  return join(folder, `${part}.jsonl`);
}

interface EncodedSide {
  piecesPerWord: number;
  longest: number;
  /** Of the vocabulary before this side's tags. */
  size: number;
  pieceCounts?: WordCounts;
  coder?: TagCoder;
  /** Whether it has pieces for any word. */
  spells: boolean;
}

type Batches = AsyncIterable<AnnotatedSentence[]> | AnnotatedSentence[][];

/** Writes the id of every word's tag, in one file for each layer. */
async function writeTags(
  folder: string,
  name: string,
  batches: Batches,
  coder: TagCoder,
  first: number,
): Promise<void> {
  const layers = coder.sizes.map(() => new IntList());
  for await (const sentences of batches) {
    for (const sentence of sentences) {
      for (const [layer, tags] of coder.encode(sentence).entries())
        for (const tag of tags) layers[layer].push(first + tag);
    }
  }
  for (const [layer, ids] of layers.entries()) writeNpy(folder, `${name}.tags${layer}`, ids.view());
}

/** The worker scores its translations of dev from code points, with a space after every word. */
function writeTexts(folder: string, name: string, texts: readonly (readonly string[])[]): void {
  const spelt = new Ragged();
  for (const tokens of texts) {
    const text = tokens.map((token) => joinTokens(token) + (token.endsWith("@@") ? "" : " ")).join("");
    spelt.add(Array.from(text, (character) => character.codePointAt(0) as number));
  }
  spelt.write(folder, name);
}

/** So that batches hold the same sentences as in cells that train on these words themselves. */
async function writeWordCounts(corpus: string, folder: string): Promise<void> {
  const [counts, tokenize] = [new IntList(), tokenizerIn(corpus)];
  for await (const lines of readLineBatches(corpusFile(corpus, "train", "target")))
    for (const line of lines) counts.push(tokenize(line).words.length);
  writeNpy(folder, "train.target.words", counts.view());
}

/**
 * Writes a prepared corpus as the worker's integer data, with the codec that goes with it. If its target side is stems
 * or segments, `original` is the corpus that they stand for.
 */
export async function encodeCorpus(
  corpus: string,
  sides: Record<Side, SideEncoding>,
  folder: string,
  original?: string,
): Promise<EncodingFacts> {
  if (original) await writeWordCounts(original, folder);
  const dev = await Promise.all(SIDES.map((side) => readLines(corpusFile(corpus, "dev", side))));
  const usable = dev[0].map((_, i) =>
    dev.every((lines) => !isBlank(lines[i]) && lines[i].length <= MAX_DEV_CHARACTERS),
  );
  if (!usable.includes(true)) throw new InputError("Every dev sentence is over 3,000 characters long.");
  const vocabulary = new Vocabulary();
  const tokenize = tokenizerIn(corpus);
  const habits = new HabitLearner();
  async function* noteHabits(batches: Batches): AsyncGenerator<AnnotatedSentence[]> {
    for await (const sentences of batches) {
      for (const sentence of sentences) habits.add(sentence);
      yield sentences;
    }
  }

  async function encodeSide(side: Side, name: string = side, encoding = sides[side]): Promise<EncodedSide> {
    const { annotation, tags, lemmas } = encoding;
    async function* read(part: Part): AsyncGenerator<AnnotatedSentence[]> {
      if (!annotation)
        for await (const lines of readLineBatches(corpusFile(corpus, part, side))) yield lines.map(tokenize);
      else
        for await (const sentences of readAnnotated(annotatedFile(annotation, part)))
          yield lemmas ? sentences.map(asLemmas) : sentences;
    }
    const batches: AnnotatedSentence[][] = [];
    for await (const sentences of read("dev")) batches.push(sentences);
    const heldOut = batches.flat().filter((_, i) => usable[i]);
    const { segmenter, pieceCounts } = await openSegmenter(
      sides[side],
      corpusFile(corpus, "train", side),
      heldOut.flatMap(({ words }) => words),
      await tokenizerOf(annotation ? [annotatedFile(annotation, "train")] : [], tokenize),
    );
    const lexicon = new Lexicon(segmenter, vocabulary);
    (await lexicon.readTraining(side === "source" ? noteHabits(read("train")) : read("train"))).write(
      folder,
      `train.${name}`,
    );
    lexicon.readHeldOut(heldOut).write(folder, `dev.${name}`);
    lexicon.write(folder, name);
    if (side === "target") writeTexts(folder, `dev.${name}.text`, heldOut.map(markWords));
    const size = vocabulary.tokens.length;
    const coder = tags && (await TagCoder.learn(read("train"), tags.type, tags.noise));
    if (coder) {
      vocabulary.reserve(coder.labels);
      await writeTags(folder, `train.${side}`, read("train"), coder, size);
      // Source tags are an input, and as noisy on dev as anywhere. Target tags are what dev is judged by.
      const devCoder = side === "source" ? coder : new TagCoder({ ...coder.data, noise: 0 });
      await writeTags(folder, `dev.${side}`, [heldOut], devCoder, size);
    }
    const longest = lexicon.longestSentence * (1 + (coder?.sizes.length ?? 0));
    return {
      piecesPerWord: lexicon.pieces / lexicon.words,
      longest,
      size,
      pieceCounts,
      coder,
      spells: !segmenter.knows,
    };
  }

  // The target goes first, so that the output layer is the first rows of the embeddings.
  const { lemmas } = sides.target;
  if (lemmas) await encodeSide("target", "forms", { ...sides.target, tags: undefined, lemmas: undefined });
  const target = await encodeSide("target");
  vocabulary.reserve((target.coder?.sizes ?? []).map((_, layer) => `task ${layer + 1}`));
  const unfinished = vocabulary.tokens.slice(0, target.size).flatMap((token, id) => (token.endsWith("@@") ? id : []));
  writeNpy(folder, "target.unfinished", Int32Array.from(unfinished));
  writeTexts(
    folder,
    "pieces",
    vocabulary.tokens.map((_, id) => vocabulary.decode([id])),
  );
  const source = await encodeSide("source");
  const sizes = {
    vocabulary: vocabulary.tokens.length,
    targetVocabulary: target.size,
    targetTags: target.coder?.sizes,
  };
  writeJson(join(folder, "data.json"), sizes);
  writeCodec(folder, {
    tokens: vocabulary.tokens,
    sourceSegmenter: sides.source.model,
    longestSource: source.longest,
    sourceSettings: sides.source.settings,
    sourcePieceCounts: source.pieceCounts && [...source.pieceCounts],
    sourceTags: source.coder && { ...source.coder.data, first: source.size },
    lemmas,
    text: { letters: lettersIn(corpus), sentences: habits.habits(), spellsTarget: target.spells },
  });
  return { ...sizes, piecesPerWord: { source: source.piecesPerWord, target: target.piecesPerWord } };
}
