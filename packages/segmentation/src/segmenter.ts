import type { Random } from "@morphgrid/common";
import type { z } from "zod";

/** How often each word occurs in the training text. */
export type WordCounts = ReadonlyMap<string, number>;

/** Cuts words into pieces. The pieces of a word always spell it. */
export interface Segmenter {
  split(word: string): string[];
  /** One random segmentation, for training. Only there if the settings ask for randomness. */
  sample?(word: string, random: Random): string[];
  /** Only there for a closed vocabulary, in which a translator sees all other words as unknown. */
  knows?(word: string): boolean;
}

export interface Learned {
  /** The text of the model file. */
  model: string;
  /** What learning came to, such as the number of merges reached. */
  facts: Record<string, number>;
  /** Set if the model is smaller than was asked for, to be shown wherever its results are. */
  shortfall?: string;
}

export interface Method<Learn extends z.ZodObject = z.ZodObject, Apply extends z.ZodObject = z.ZodObject> {
  description: string;
  /** Settings that shape the model. Cells that agree on these share one. */
  learnSettings: Learn;
  /** Settings that matter only when the model is used. */
  applySettings: Apply;
  learn(counts: WordCounts, settings: z.infer<Learn>): Learned;
  recognises(firstLine: string): boolean;
  /** `name` is the model's name in error messages. */
  load(lines: readonly string[], settings: z.infer<Apply>, name: string): Segmenter;
}

/** Infers a method's setting types from its schemas. */
export function defineMethod<L extends z.ZodObject, A extends z.ZodObject>(method: Method<L, A>): Method<L, A> {
  return method;
}
