import { fileSchema } from "@morphgrid/corpora";
import { z } from "zod";
import { TAG_LAYERS, type TagType } from "./tag-types.ts";
import { taggerSchema } from "./tagger/settings.ts";

const path = z.string().min(1);

/** Where one language's tags come from. */
export const annotationSchema = z.union([
  z.strictObject({
    treebank: taggerSchema
      .extend({ train: fileSchema, dev: fileSchema, vectors: fileSchema.optional() })
      .describe("Trains a tagger on these CoNLL-U files"),
  }),
  z.strictObject({ tagger: path.describe('A model from "morphgrid tag train"') }),
  z.strictObject({ analyser: path.describe("An Apertium analyser, for lt-proc or hfst-proc") }),
  z.strictObject({ voikko: z.literal(true).describe("The Finnish analyser Voikko") }),
  z.strictObject({ analyses: path.describe("Saved output of an Apertium analyser") }),
  z.strictObject({
    conllu: z.union([fileSchema, z.array(fileSchema).min(1)]).describe("The corpus's sentences, tagged, in any order"),
  }),
]);

export type AnnotationSettings = z.infer<typeof annotationSchema>;

const tagType = z.enum(["none", ...(Object.keys(TAG_LAYERS) as TagType[])]).default("none");

const curriculumSchema = z.strictObject({
  rounds: z.int().min(2).max(100).default(4).describe("Parts of the training, with new weights after each"),
  strength: z.number().positive().max(10).default(2).describe("A sentence weighs its difficulty to this power"),
});

export const taggingSchema = z
  .strictObject({
    source: tagType.describe("Tags to put before each source word"),
    target: tagType.describe("Tags to predict for each target word"),
    approach: z.enum(["interleave", "multitask"]).optional().describe("For target tags; interleave by default"),
    sharing: z
      .enum(["all", "outputs", "decoders"])
      .optional()
      .describe(
        "Words and tags share all, or have their own outputs or decoders. By default all; outputs for multitask",
      ),
    weight: z
      .union([z.number().positive().lt(1), z.literal("gradnorm")])
      .optional()
      .describe("The share of the tag loss, 0.5 by default; or gradnorm, which adapts it"),
    noise: z.number().min(0).max(1).default(0).describe("The share of tags to replace with wrong ones"),
    curriculum: z
      .union([z.boolean(), curriculumSchema])
      .default(false)
      .describe("Weigh sentences by the model's errors"),
  })
  .superRefine((settings, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    const { source, target, approach, noise } = settings;
    for (const key of ["approach", "sharing", "weight"] as const) {
      if (target === "none" && settings[key] !== undefined)
        refuse(key, "is about target tags, and there are none. Set tagging.target, or exclude this cell");
    }
    if (approach === "multitask" && target === "dummy")
      refuse("approach", "cannot be multitask with dummy tags, which leave nothing to predict");
    if (noise > 0 && [source, target].includes("dummy") && ![source, target].some(needsAnalyses))
      refuse("noise", "cannot apply to dummy tags, which are all alike");
  });

export type TaggingSettings = z.infer<typeof taggingSchema>;
export type CurriculumSettings = z.infer<typeof curriculumSchema>;

export const NO_TAGGING: TaggingSettings = { source: "none", target: "none", noise: 0, curriculum: false };

export function needsAnalyses(type: TagType | "none"): boolean {
  return type !== "none" && type !== "dummy";
}

/** How a model learns its target tags. */
export type TagLearning = Required<Pick<TaggingSettings, "approach" | "sharing" | "weight">>;

export function tagLearning({
  target,
  approach = "interleave",
  sharing,
  weight = 0.5,
}: TaggingSettings): TagLearning | undefined {
  if (target === "none") return undefined;
  return { approach, sharing: sharing ?? (approach === "interleave" ? "all" : "outputs"), weight };
}

export function curriculumOf({ curriculum }: TaggingSettings): CurriculumSettings | undefined {
  return curriculum === true ? curriculumSchema.parse({}) : curriculum || undefined;
}

/** The settings with each local file's name replaced. `key` is where the name stands, lists aside. */
export function mapAnnotationFiles(
  settings: AnnotationSettings,
  replace: (name: string, key: readonly string[]) => string,
): AnnotationSettings {
  function walk(value: unknown, key: readonly string[]): unknown {
    if (Array.isArray(value)) return value.map((item) => walk(item, key));
    return typeof value === "string" ? replace(value, key) : value;
  }
  const walkAll = (values: object, above: readonly string[]): object =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, walk(value, [...above, name])]));
  const mapped =
    "treebank" in settings ? { treebank: walkAll(settings.treebank, ["treebank"]) } : walkAll(settings, []);
  return mapped as AnnotationSettings;
}
