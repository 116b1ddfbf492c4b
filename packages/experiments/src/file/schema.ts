import { corpusSchema, languageSchema } from "@morphgrid/corpora";
import { scoringSchema } from "@morphgrid/evaluation";
import { METHODS, segmentationSchema } from "@morphgrid/segmentation";
import { figureSchema, nameSchema } from "@morphgrid/store";
import { annotationSchema, taggingSchema } from "@morphgrid/tagging";
import { decodingSchema, modelSchema, trainingSchema } from "@morphgrid/trainer";
import { z } from "zod";
import { analysisSchema } from "./analysis.ts";

export const seedSchema = z
  .int()
  .min(0)
  .max(2 ** 32 - 1);

/** All that describes one run. */
export const settingsSchema = z.strictObject({
  corpus: corpusSchema,
  segmentation: segmentationSchema,
  annotation: z.record(languageSchema, annotationSchema).describe("Where tags come from, by language").optional(),
  tagging: taggingSchema.optional(),
  model: modelSchema,
  training: trainingSchema,
  decoding: decodingSchema.prefault({}),
  scoring: scoringSchema.prefault({}),
  analysis: analysisSchema.optional(),
  seed: seedSchema.default(1),
});

export type Settings = z.infer<typeof settingsSchema>;

/** The keys that an axis may set. */
export const SETTING_KEYS = ["extends", ...Object.keys(settingsSchema.shape)];

const label = z.union([z.string(), z.number(), z.boolean()]);
const values = z.union([z.array(z.unknown()).min(1), z.record(z.string(), z.unknown())]);

/** The keys of an experiment file that are not settings of a run. */
const outline = {
  name: nameSchema.describe("By default, the file's name").optional(),
  extends: z.string().describe("A preset (tiny, small, base), or the path of another file").optional(),
  obtain: z.string().describe("Where to get the corpora. It is shown if one is missing").optional(),
  grid: z
    .record(z.string(), values)
    .describe("Axes: for any setting, a list of values or a map of label to value")
    .nullish(),
  exclude: z
    .array(z.record(z.string(), z.union([label, z.array(label)])))
    .describe("Cells to leave out")
    .nullish(),
  baseline: z.record(z.string(), label).describe("The label that each cell is compared with, by axis").nullish(),
  figures: z.array(figureSchema).max(100).describe("What to draw. By default, all that the results allow").nullish(),
};

/** Settings are checked cell by cell, once presets and axes have been merged in. */
export const outlineSchema = z.strictObject({
  ...outline,
  ...Object.fromEntries(Object.keys(settingsSchema.shape).map((key) => [key, z.unknown().optional()])),
});

export type Outline = z.infer<z.ZodObject<typeof outline>>;

/** For editors. A preset or an axis may supply any setting, so none is required. */
export function experimentJsonSchema(): object {
  const methodName = z.enum(Object.keys(METHODS));
  const sides = z.strictObject({
    source: z.union([methodName, z.looseObject({})]),
    target: z.union([methodName, z.looseObject({})]),
  });
  const schema = z.strictObject({
    ...outline,
    ...settingsSchema.shape,
    segmentation: z.union([methodName, segmentationSchema, sides]),
    tagging: z.union([z.literal("none"), taggingSchema]),
  });
  return z.toJSONSchema(schema, {
    io: "input",
    target: "draft-7",
    override: ({ jsonSchema }) => {
      delete jsonSchema.required;
      if (jsonSchema.oneOf) jsonSchema.anyOf = jsonSchema.oneOf;
      delete jsonSchema.oneOf;
    },
  });
}
