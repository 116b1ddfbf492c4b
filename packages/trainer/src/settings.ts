import { z } from "zod";

const count = z.int().positive();
const share = z.number().min(0).lt(1);

// Rates have no defaults here: they only make sense together with a model's sizes, so the presets hold them.
export const trainingSchema = z.strictObject({
  maxEpochs: count,
  batchWords: count.describe("Words in a batch, counting the longer side of each pair"),
  accumulate: count.default(1).describe("Batches in one update"),
  optimizer: z.enum(["adamw", "muon"]),
  learningRate: z.number().positive().describe("The peak rate"),
  warmup: z.int().nonnegative().describe("Updates until the peak, at most a third of the run"),
  schedule: z.enum(["linear", "inverseSqrt"]).default("linear").describe("How the rate falls after the peak"),
  weightDecay: z.number().nonnegative().default(0),
  labelSmoothing: share.default(0.1),
  clip: z.number().positive().default(1).describe("Largest norm of the gradient"),
  patience: count.default(10).describe("Stop after this many validations without a better dev loss"),
  averageCheckpoints: count.default(1).describe("Average the best so many, if that lowers dev loss"),
  precision: z.enum(["auto", "fp32", "bf16"]).default("auto").describe("auto is bf16 on GPUs and CPUs that have it"),
});

export const decodingSchema = z.strictObject({
  beam: count.max(100).default(5),
  lengthPenalty: z.number().nonnegative().default(1).describe("Divide log-probability by length to this power"),
});

export type TrainingSettings = z.infer<typeof trainingSchema>;
export type DecodingSettings = z.infer<typeof decodingSchema>;
