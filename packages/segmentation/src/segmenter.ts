import type { Random, Versioned } from "@morphgrid/common";
import type { z } from "zod";

/** How often each word, or each piece, occurs in a text. */
export type WordCounts = ReadonlyMap<string, number>;

/** The words of a translation, then those of the sentence to be segmented. */
export type SentencePair = readonly [translation: readonly string[], sentence: readonly string[]];

/** What a method learns from. Most need only the counts. */
export interface TrainingText {
  counts: WordCounts;
  /** The running text, many sentences at a time. */
  sentences?(): AsyncIterable<(readonly string[])[]>;
  /** Those sentences that have a translation. */
  pairs?(): AsyncIterable<SentencePair[]>;
  /** For a method that suits one language: the words of the other, if that needs a model too. */
  otherCounts?: WordCounts;
}

/** Cuts words into pieces. The pieces of a word always spell it. */
export interface Segmenter {
  split(word: string): string[];
  /** One random segmentation, for training. Only there if the settings ask for randomness. */
  sample?(word: string, random: Random): string[];
  /** Set if `sample` only asks whether each draw is below this, which lets its results be remembered. */
  dropout?: number;
  /** Only there for a closed vocabulary, in which a translator sees all other words as unknown. */
  knows?(word: string): boolean;
  /** Only there if another program must be asked. It readies these words, until the next call. */
  prepare?(words: Iterable<string>): Promise<void>;
  /** How many of a word's pieces come before its stem, if the method knows stems. */
  prefixes?(word: string): number;
  /** The segmentations among which `split` chooses, if there are only a few. */
  candidates?(word: string): string[][];
  /** The same as a `model` of Hugging Face's tokenizers, if that can hold it, and what it wants before each word. */
  asTokenizer?(): { model: object; wordStart?: string };
  /** A shell command from the model file, which `prepare` runs. */
  command?: string;
}

export interface Learned {
  /** The text of the model file. */
  model: string;
  /** A model for the language of `otherCounts`. */
  otherModel?: string;
  /** What learning came to, such as the number of merges reached. */
  facts: Record<string, number | Record<string, number | null>[]>;
  /** Set if the model is smaller than was asked for, to be shown wherever its results are. */
  shortfall?: string;
}

export interface LoadContext {
  /** The model's name in error messages. */
  name: string;
  /** For a vocabulary threshold: how often each piece, with its `@@`, occurs in the training text. */
  pieceCounts?: WordCounts;
}

export interface Method<Learn extends z.ZodObject = z.ZodObject, Apply extends z.ZodObject = z.ZodObject>
  extends Versioned {
  description: string;
  /** Settings that shape the model. Cells that agree on these share one. */
  learnSettings: Learn;
  /** Settings that matter only when the model is used. */
  applySettings: Apply;
  /** The settings that name files, each with what to say if its file is missing. */
  files?: Record<string, string>;
  /** What it needs of the training text besides the counts. */
  reads?: "sentences" | "pairs";
  /** Whether a model suits only the language in its `language` setting. */
  oneLanguage?: boolean;
  /** What is wrong with the settings together, if anything, as a phrase after "the method". */
  faultIn?(settings: z.infer<Learn> & Partial<z.infer<Apply>>): string | undefined;
  learn(text: TrainingText, settings: z.infer<Learn>): Learned | Promise<Learned>;
  /** Left out by a method that writes the model files of another. */
  reader?: {
    recognises(lines: readonly string[]): boolean;
    load(lines: readonly string[], settings: z.infer<Apply>, context: LoadContext): Segmenter;
  };
}

/** Infers a method's setting types from its schemas. */
export function defineMethod<L extends z.ZodObject, A extends z.ZodObject>(method: Method<L, A>): Method<L, A> {
  return method;
}
