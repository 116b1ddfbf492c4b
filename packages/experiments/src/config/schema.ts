import { corpusSchema, languageSchema } from "@morphgrid/corpora";
import { marginSchema, metricsAbout, scoringSchema } from "@morphgrid/evaluation";
import { examplesSchema, generationSchema } from "@morphgrid/inflection";
import { METHODS, oneSideSchema, segmentationSchema } from "@morphgrid/segmentation";
import { figureSchema, nameSchema } from "@morphgrid/store";
import { annotationSchema, taggingSchema } from "@morphgrid/tagging";
import { decodingSchema, modelSchemaOf, TRANSLATORS, trainingSchema, WORD_MODELS } from "@morphgrid/trainer";
import { z } from "zod";
import { analysisSchema } from "./analysis.ts";
import { backTranslateSchema, parentSchema } from "./more-data.ts";
import { systemSchema } from "./system.ts";

export const seedSchema = z
  .int()
  .min(0)
  .max(2 ** 32 - 1);

export const taskSchema = z.enum(["translation", "reinflection"]).optional().describe("translation by default");

const generation = generationSchema.extend({
  segmenter: oneSideSchema.optional().describe("What finds the stems. By default, the target's annotation"),
});

const seedsSchema = z
  .strictObject({ min: z.int().min(2).default(3), max: z.int().min(2).max(50).default(8) })
  .refine(({ min, max }) => min <= max, { path: ["max"], message: "must be at least seeds.min" })
  .describe("In place of a seed axis: more seeds are added to a cell while its verdict is open");

/** All that describes one run of translation. */
export const settingsSchema = z.strictObject({
  task: taskSchema,
  corpus: corpusSchema,
  system: systemSchema.optional(),
  segmentation: segmentationSchema,
  backTranslate: backTranslateSchema.optional(),
  parent: parentSchema.optional(),
  annotation: z.record(languageSchema, annotationSchema).describe("Where tags come from, by language").optional(),
  tagging: taggingSchema.optional(),
  generation: generation.optional(),
  model: modelSchemaOf(TRANSLATORS),
  training: trainingSchema,
  decoding: decodingSchema.prefault({}),
  scoring: scoringSchema.prefault({}),
  analysis: analysisSchema.optional(),
  tune: z
    .record(z.string(), z.unknown())
    .describe(
      "Lists of values, by a setting's dotted path. The best on dev is chosen for each cell, in at most `trials` trials",
    )
    .optional(),
  seeds: seedsSchema.optional(),
  seed: seedSchema.default(1),
});

/** The same for reinflection. */
export const reinflectionSchema = settingsSchema
  .pick({ task: true, training: true, decoding: true, tune: true, seeds: true, seed: true })
  .extend({
    corpus: examplesSchema,
    model: modelSchemaOf(WORD_MODELS),
    scoring: z
      .strictObject({
        metric: z
          .string()
          .toLowerCase()
          .pipe(z.enum(["forms", "attributes"].flatMap(metricsAbout)))
          .default("accuracy"),
        margin: marginSchema,
      })
      .prefault({}),
  });

export type Settings = z.infer<typeof settingsSchema>;
export type ReinflectionSettings = z.infer<typeof reinflectionSchema>;

/** The keys that an axis may set. */
export const SETTING_KEYS = ["extends", ...Object.keys(settingsSchema.shape)];

const label = z.union([z.string(), z.number(), z.boolean()]);
const values = z.union([z.array(z.unknown()).min(1), z.record(z.string(), z.unknown())]);

/** The keys of an experiment file that are not settings of a run. */
const outline = {
  name: nameSchema.describe("By default, the file's name").optional(),
  extends: z.string().describe("A preset (tiny, small, base, words), or the path of another file").optional(),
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
  published: z
    .array(z.object({ source: z.string(), cell: z.record(z.string(), label) }).catchall(z.number()))
    .describe("Scores from the literature, by metric, to show beside those of the cells with these labels")
    .nullish(),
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
    corpus: z.union([corpusSchema, examplesSchema]),
    model: z.union([settingsSchema.shape.model, reinflectionSchema.shape.model]),
    segmentation: z.union([methodName, segmentationSchema, sides]),
    system: z.union([z.literal("own"), systemSchema]),
    backTranslate: z.union([z.literal("none"), backTranslateSchema]),
    parent: z.union([z.literal("none"), parentSchema]),
    generation: z.union([z.literal("none"), generation]),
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
