import { corpusSchema } from "@morphgrid/corpora";
import { oneSideSchema } from "@morphgrid/segmentation";
import { z } from "zod";

export const backTranslateSchema = z
  .strictObject({
    ratio: z
      .number()
      .positive()
      .max(100)
      .default(1)
      .describe("Synthetic pairs for each real one, as far as there is text"),
    search: z.enum(["beam", "sampling"]).default("beam").describe("Sampling draws each piece from the ten likeliest"),
    tag: z.boolean().default(true).describe("Mark synthetic sources, so that the model can tell them from real ones"),
    rounds: z.int().min(1).max(5).default(1).describe("With more, the reverse model learns from back-translation too"),
    segmentation: oneSideSchema
      .prefault({ method: "bpe" })
      .describe("Of the reverse model, whatever the cell's own is"),
  })
  .describe("Also train on corpus.monolingual.target, translated by a reverse model");

const { source, target, reverse, train, dev, letters, size, splitSeed, clean, check } = corpusSchema.shape;

export const parentSchema = z
  .strictObject({
    corpus: z.strictObject({
      ...{ source, target, reverse, letters, size, splitSeed, clean, check },
      train: train.unwrap(),
      dev: dev.unwrap().default({ holdOut: 500 }),
    }),
    vocabulary: z
      .enum(["joint", "separate"])
      .default("joint")
      .describe(
        "One segmenter for both corpora, or one for each. Either way, the pieces that both have keep their embeddings",
      ),
    maxEpochs: z.number().positive().optional().describe("The parent's budget, if not that of training"),
  })
  .describe("Start from a model that was trained on another pair");

export type BackTranslateSettings = z.infer<typeof backTranslateSchema>;
export type ParentSettings = z.infer<typeof parentSchema>;
