import { z } from "zod";

const count = z.int().positive();
const share = z.number().min(0).lt(1);

export const taggerSchema = z.strictObject({
  unimorph: z.boolean().default(false).describe("Convert UD features to UniMorph before training"),
  width: count.min(2).max(4096).default(192).describe("Of the recurrent layers"),
  characterWidth: count.max(4096).default(96).describe("Of each direction of the character encoder"),
  layers: count.max(12).default(2),
  dropout: share.default(0.4),
  wordDropout: share.default(0.2).describe("How often a word is treated as unknown in training"),
  epochs: count.optional().describe("By default, as many as make a million words: from 6 to 60"),
  learningRate: z.number().positive().default(0.005),
  maxVectors: count.max(2_000_000).default(100_000).describe("How many pretrained vectors to keep, from the top"),
  seed: z.int().nonnegative().default(1),
});

export type TaggerSettings = z.infer<typeof taggerSchema>;
