import { z } from "zod";
import { CHOOSERS, type ChooserName } from "./choosers.ts";

/** All of an experiment's `generation` but the segmenter that may give the stems. */
export const generationSchema = z.strictObject({
  target: z.enum(["stems", "segments"]).default("stems").describe("What the translator writes"),
  model: z
    .enum(Object.keys(CHOOSERS) as ChooserName[])
    .optional()
    .describe("What chooses the forms. By default loglinear for stems, and none for segments"),
  epochs: z.int().positive().max(100).default(3),
  order: z.int().min(1).max(6).default(3).describe("Of the CRF's language model"),
  languageModel: z.string().min(1).optional().describe("An ARPA file over lowercased words, in place of that"),
});

export type GenerationSettings = z.infer<typeof generationSchema>;

/** Only what decides a generator. */
export interface GeneratorSettings extends Partial<Omit<GenerationSettings, "target" | "model">> {
  target: GenerationSettings["target"];
  model: ChooserName;
}

export function generatorSettings({
  target,
  model,
  epochs,
  order,
  languageModel,
}: GenerationSettings): GeneratorSettings {
  const name = model ?? (target === "stems" ? "loglinear" : "none");
  if (name === "crf") return { target, model: name, epochs, ...(languageModel ? { languageModel } : { order }) };
  return { target, model: name, ...(name === "loglinear" && { epochs }) };
}
