import { isRecord, mapValues } from "@morphgrid/common";
import { z } from "zod";
import { PAIR_FORMATS, type PairFormat } from "./formats/formats.ts";
import type { Languages } from "./languages.ts";

const path = z.string().min(1);
const count = z.int().positive();
const name = z.string().regex(/^\w[\w.+-]*$/, "must be a plain name");
const sha256 = z.string().regex(/^[0-9a-f]{64}$/i, "must be 64 hexadecimal digits, as sha256sum prints them");
export const languageSchema = z
  .string()
  .regex(/^[A-Za-z]{2,}([-_][A-Za-z0-9]+)*$/, "must be a language code, such as en or fi");

export const lettersSchema = z
  .string()
  .regex(/^[^\s&￭]{0,100}$/u, "must be up to 100 characters in a row, with no space, & or ￭ among them");

const remoteFile = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: "must be an http or https address" }),
  sha256,
  member: z.string().describe("A file inside the archive at that address").optional(),
});
const treebank = z.strictObject({
  ud: name.describe("A Universal Dependencies treebank, such as Turkish-PUD"),
  version: z
    .string({ error: 'must be a release in quotes, such as "2.10"' })
    .regex(/^\d+\.\d+$/, 'must be a release, such as "2.10"'),
  split: z.enum(["train", "dev", "test"]),
  sha256: sha256.optional(),
});
export const fileSchema = z.union([path, remoteFile, treebank]);
const opus = z.strictObject({
  opus: name.describe("A corpus of OPUS, such as Tatoeba"),
  version: name.describe("Such as v2023-04-12"),
  languages: z
    .tuple([name, name])
    .describe("OPUS's codes for source and target, if they are not the usual ones")
    .optional(),
  sha256: sha256.optional(),
});

const documents = z
  .union([path, remoteFile])
  .describe("For a test set: a file with the id of each sentence's document")
  .optional();

const plainForms = [
  path,
  z.strictObject({
    source: fileSchema,
    target: z.union([...fileSchema.options, z.array(fileSchema).min(1)]),
    documents,
  }),
  z.strictObject({
    file: z.union([path, remoteFile]),
    columns: z.tuple([count, count]).describe("The source and target columns, counted from 1").optional(),
    format: z
      .enum(Object.keys(PAIR_FORMATS) as PairFormat[])
      .describe("By default, from the file's name")
      .optional(),
    documents,
  }),
  remoteFile,
  opus,
  z.strictObject({ flores: z.enum(["dev", "devtest"]).describe("A split of FLORES-200") }),
  z.strictObject({ dataset: z.literal("element-messages") }),
] as const;
const plainInput = z.union(plainForms);
const pivot = z.strictObject({
  pivot: languageSchema.describe("The language that both corpora have, as their source"),
  corpora: z.tuple([plainInput, plainInput]).describe("From the pivot into our source, and into our target"),
});
const weighted = z.strictObject({
  corpus: z.union([...plainForms, pivot]),
  weight: z.number().positive().max(100).describe("How often each of its pairs is trained on in an epoch"),
});
const pairForms = [...plainForms, pivot, z.array(z.union([...plainForms, pivot, weighted])).min(1)] as const;
const pairInput = z.union(pairForms);
const heldOutInput = z.union([
  ...pairForms,
  z.strictObject({ holdOut: count.describe("Pairs to draw from the training corpus") }),
]);
const files = z.union([...fileSchema.options, z.array(fileSchema)]);

const cleanSchema = z.strictObject({
  maxWords: count
    .default(150)
    .describe("Drop training pairs with more words on a side, or their like in other scripts"),
  maxCharacters: count.default(1500).describe("Drop training pairs with more characters on a side"),
  maxRatio: z.number().min(1).default(9).describe("Drop pairs with one side this many times longer, in characters"),
  duplicates: z.enum(["drop", "keep"]).default("drop").describe("What to do with repeats of a whole pair"),
});

const checkSchema = z.strictObject({
  misaligned: z
    .enum(["stop", "drop", "accept"])
    .default("stop")
    .describe("What to do about stretches of shifted lines"),
  swapped: z
    .enum(["stop", "drop", "accept"])
    .default("stop")
    .describe("What to do where the two sides have changed places"),
});

/** They become the names of files, on systems that may not tell the cases apart. */
function checkSetNames({ value, issues }: z.core.ParsePayload<Record<string, unknown>>): void {
  const taken = ["train", "dev", "test", "monolingual", "dropped"];
  for (const input of Object.keys(value)) {
    const message = !/^[A-Za-z\d][\w-]{0,39}$/.test(input)
      ? "must be named by up to 40 of the letters a to z, digits, - and _"
      : taken.includes(input.toLowerCase()) && "is a name that is taken";
    if (message) issues.push({ code: "custom", input, path: [input], message });
    taken.push(input.toLowerCase());
  }
}

export const corpusSchema = z.strictObject({
  source: languageSchema.describe("The language of the source files, or of the first column"),
  target: languageSchema.describe("The language of the target files, or of the second column"),
  reverse: z.boolean().default(false).describe("Translate from target to source"),
  letters: lettersSchema.describe('Signs that the languages use as letters, such as "+\'"').optional(),
  train: pairInput
    .describe("A file with both languages, { source: FILE, target: FILE }, a public corpus, or a list")
    .optional(),
  dev: heldOutInput.describe("As for train, or { holdOut: N }").optional(),
  test: heldOutInput.describe("As for train, or { holdOut: N }"),
  tests: z.record(z.string(), pairInput).check(checkSetNames).describe("Further test sets, by name").optional(),
  monolingual: z
    .strictObject({ source: files.optional(), target: files.optional() })
    .describe("More text, for segmenters and back-translation")
    .optional(),
  size: z
    .union([count, z.literal("all")])
    .default("all")
    .describe("Training pairs; smaller sizes nest in larger"),
  splitSeed: z.int().nonnegative().default(1).describe("Decides which pairs holdOut and size draw"),
  clean: cleanSchema.prefault({}),
  check: checkSchema.prefault({}),
});

export type CorpusSettings = z.infer<typeof corpusSchema>;
export type CleanSettings = z.infer<typeof cleanSchema>;
export type FileRef = z.infer<typeof fileSchema>;
export type Opus = z.infer<typeof opus>;
export type PlainInput = z.infer<typeof plainInput>;
export type PairInput = z.infer<typeof pairInput>;

export const PARTS = ["train", "dev", "test"] as const;
export const TEST_SETS = ["dev", "test"] as const;
export const SIDES = ["source", "target"] as const;
export type Part = (typeof PARTS)[number];
export type TestSet = (typeof TEST_SETS)[number];
export type Side = (typeof SIDES)[number];

export function isHoldOut(input: CorpusSettings["dev"]): input is { holdOut: number } {
  return typeof input === "object" && "holdOut" in input;
}

/** The languages that a model translates from and into. */
export function direction({ source, target, reverse }: Pick<CorpusSettings, Side | "reverse">): Languages {
  return reverse ? { source: target, target: source } : { source, target };
}

/** Of all the sets that systems are scored on. */
export function setNames({ dev, tests = {} }: { dev?: unknown; tests?: object }): string[] {
  return ["test", ...(dev === undefined ? [] : ["dev"]), ...Object.keys(tests)];
}

const FILE_KEYS = ["source", "target", "file", "corpus", "corpora", "documents"];

/** The settings with each local file's name replaced. `key` is where the name stands, lists aside. */
export function mapFiles<Settings extends Partial<CorpusSettings>>(
  corpus: Settings,
  replace: (name: string, key: readonly string[]) => string,
): Settings {
  function walk(value: unknown, key: readonly string[]): unknown {
    if (typeof value === "string") return replace(value, key);
    if (Array.isArray(value)) return value.map((item) => walk(item, key));
    return isRecord(value)
      ? mapValues(value, (child, name) => (FILE_KEYS.includes(name) ? walk(child, [...key, name]) : child))
      : value;
  }
  return {
    ...corpus,
    ...Object.fromEntries([...PARTS, "monolingual" as const].map((part) => [part, walk(corpus[part], [part])])),
    tests:
      corpus.tests && (mapValues(corpus.tests, (input, name) => walk(input, ["tests", name])) as typeof corpus.tests),
  };
}

/** Whether reading this might need the network. */
export function isRemote(input: unknown): boolean {
  if (typeof input !== "object" || input === null) return false;
  return ["url", "ud", "opus", "flores", "dataset"].some((key) => key in input) || Object.values(input).some(isRemote);
}
