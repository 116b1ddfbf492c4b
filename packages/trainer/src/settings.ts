import { z } from "zod";

const count = z.int().positive();
const share = z.number().min(0).lt(1);

/** In points of the experiment's metric. */
const TOLERANCE = 1;

// Rates have no defaults here: they only make sense together with a model's sizes, so the presets hold them.
export const trainingSchema = z
  .strictObject({
    maxEpochs: z
      .number()
      .positive()
      .nullish()
      .describe("A fixed budget. Without it, or with null, a run trains until it converges"),
    tolerance: z
      .number()
      .positive()
      .optional()
      .describe(`Stop once doubling the training would gain fewer points than this on dev; ${TOLERANCE} by default`),
    batchWords: count.describe("Words in a batch, counting the longer side of each pair"),
    accumulate: count.default(1).describe("Batches in one update"),
    optimizer: z.enum(["adamw", "muon"]),
    learningRate: z.number().positive().describe("The peak rate"),
    warmup: z.int().nonnegative().describe("Updates until the peak, at most a third of a fixed budget"),
    schedule: z
      .enum(["inverseSqrt", "linear"])
      .default("inverseSqrt")
      .describe("How the rate falls after the peak. linear reaches zero at maxEpochs, and cannot go on from there"),
    weightDecay: z
      .union([z.number().nonnegative(), z.literal("auto")])
      .default(0)
      .describe("auto is larger for a smaller corpus"),
    labelSmoothing: share.default(0.1),
    clip: z.number().positive().default(1).describe("Largest norm of the gradient"),
    patience: count.optional().describe("Early stopping: also stop after so many validations with no better dev score"),
    averageCheckpoints: count.default(1).describe("Average the best so many checkpoints, if that raises the dev score"),
    precision: z.enum(["auto", "fp32", "bf16"]).default("auto").describe("auto is bf16 on GPUs and CPUs that have it"),
  })
  .refine(({ schedule, maxEpochs }) => schedule !== "linear" || maxEpochs, {
    path: ["schedule"],
    message: "is linear, which needs training.maxEpochs to end at. Set that, or leave the schedule out",
  })
  .overwrite(({ maxEpochs, ...rest }) => (maxEpochs ? { maxEpochs, ...rest } : { tolerance: TOLERANCE, ...rest }));

/** What is left when the settings that only say when to stop are taken away. */
export function withoutStopping({ maxEpochs: _, tolerance: __, patience: ___, ...rest }: TrainingSettings): object {
  return rest;
}

export const decodingSchema = z.strictObject({
  beam: count.max(100).default(5),
  lengthPenalty: z.number().nonnegative().default(1).describe("Divide log-probability by length to this power"),
});

export type TrainingSettings = z.infer<typeof trainingSchema>;
export type DecodingSettings = z.infer<typeof decodingSchema>;
