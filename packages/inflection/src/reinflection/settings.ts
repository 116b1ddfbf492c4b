import { z } from "zod";

const path = z.string().min(1);
const count = z.int().positive();
const heldOut = z.union([
  path,
  z.strictObject({ holdOut: count.describe("Examples to draw; by whole lemmas, if the file names those") }),
]);

/** The corpus of a reinflection experiment. */
export const examplesSchema = z.strictObject({
  train: path.describe("A file of SIGMORPHON 2016 or UniMorph"),
  dev: heldOut.describe("As for train, or { holdOut: N }"),
  test: heldOut.describe("As for train, or { holdOut: N }"),
  unlabelled: z
    .union([path, z.array(path).min(1)])
    .optional()
    .describe("Words or pairs of forms, for model.unlabelled. Any attributes in these files are ignored"),
  size: z
    .union([count, z.literal("all")])
    .default("all")
    .describe("Training examples; smaller sizes nest in larger"),
  splitSeed: z.int().nonnegative().default(1).describe("Decides which examples holdOut and size draw"),
});

export type ExampleSettings = z.infer<typeof examplesSchema>;

/** The settings with each file's name replaced. */
export function mapExampleFiles(
  settings: ExampleSettings,
  replace: (name: string, key: string) => string,
): ExampleSettings {
  const { train, dev, test, unlabelled } = settings;
  return {
    ...settings,
    train: replace(train, "train"),
    dev: typeof dev === "string" ? replace(dev, "dev") : dev,
    test: typeof test === "string" ? replace(test, "test") : test,
    unlabelled: unlabelled && [unlabelled].flat().map((name) => replace(name, "unlabelled")),
  };
}
