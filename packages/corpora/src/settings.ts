import { z } from "zod";
import { DATASETS } from "./datasets.ts";

const path = z.string().min(1);
const count = z.int().positive();
const language = z.string().regex(/^[A-Za-z]{2,}([-_][A-Za-z0-9]+)*$/, "expected a language code, such as en or fi");

const table = z.strictObject({
  file: path,
  columns: z.tuple([count, count]).describe("The source and target columns, counted from 1").optional(),
});
const dataset = z.strictObject({ dataset: z.enum(Object.keys(DATASETS) as (keyof typeof DATASETS)[]) });
const holdOut = z.strictObject({ holdOut: count.describe("Pairs to draw from the training corpus") });

const trainInput = z.union([path, z.strictObject({ source: path, target: path }), table, dataset]);
const heldOutInput = z.union([
  path,
  z.strictObject({ source: path, target: z.union([path, z.array(path).min(1)]).describe("One file a reference") }),
  table,
  holdOut,
]);

const cleanSchema = z.strictObject({
  maxWords: count.default(100).describe("Drop training pairs with more words on a side"),
  maxCharacters: count.default(1500).describe("Drop training pairs with more characters on a side"),
  maxRatio: z.number().min(1).default(9).describe("Drop pairs with one side this many times longer, in characters"),
  duplicates: z.enum(["drop", "keep"]).default("drop").describe("What to do with repeats of a whole pair"),
});

export const corpusSchema = z.strictObject({
  source: language.describe("The language of the source files, or of the first column"),
  target: language.describe("The language of the target files, or of the second column"),
  reverse: z.boolean().default(false).describe("Translate from target to source"),
  train: trainInput.describe("One TSV file, or { source: FILE, target: FILE }"),
  dev: heldOutInput.describe("Files as for train, or { holdOut: N }"),
  test: heldOutInput.describe("Files as for train, or { holdOut: N }"),
  size: z
    .union([count, z.literal("all")])
    .default("all")
    .describe("Training pairs; smaller sizes nest in larger"),
  splitSeed: z.int().nonnegative().default(1).describe("Decides which pairs holdOut and size draw"),
  clean: cleanSchema.prefault({}),
});

export type CorpusSettings = z.infer<typeof corpusSchema>;
export type CleanSettings = z.infer<typeof cleanSchema>;
export type CorpusInput = CorpusSettings["train"] | CorpusSettings["test"];
export type PairInput = Exclude<CorpusInput, { holdOut: number }>;

export const PARTS = ["train", "dev", "test"] as const;
export const TEST_SETS = ["dev", "test"] as const;
export const SIDES = ["source", "target"] as const;
export type Part = (typeof PARTS)[number];
export type TestSet = (typeof TEST_SETS)[number];
export type Side = (typeof SIDES)[number];
export type Languages = Record<Side, string>;

export function isHoldOut(input: CorpusInput): input is { holdOut: number } {
  return typeof input === "object" && "holdOut" in input;
}

/** The languages that a model translates from and into. */
export function direction({ source, target, reverse }: CorpusSettings): Languages {
  return reverse ? { source: target, target: source } : { source, target };
}

/** The input with each file name replaced, source first, in one form however the user wrote it. */
export function mapFiles<T extends CorpusInput>(input: T, replace: (path: string) => string): T {
  const given: CorpusInput = input;
  if (typeof given === "string") return { file: replace(given) } as T;
  if ("file" in given) return { ...given, file: replace(given.file) } as T;
  if (!("source" in given)) return input;
  const source = replace(given.source);
  const targets = [given.target].flat().map((path) => replace(path));
  return { source, target: targets.length === 1 ? targets[0] : targets } as T;
}

export function filesOf(input: CorpusInput): string[] {
  if (typeof input === "string") return [input];
  if ("file" in input) return [input.file];
  return "source" in input ? [input.source, input.target].flat() : [];
}
