import { z } from "zod";
import { figureSchema } from "./figures.ts";

/** The version of the store's folders and JSON files. */
export const FORMAT = 1;

// Keys and names become paths, and an import brings them from elsewhere.
export const keySchema = z.string().regex(/^[a-z]+-[0-9a-f]{20}$/);
export const nameSchema = z
  .string()
  .max(100)
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._+-]*$/u, "use letters, digits and . _ + - only");
const fileName = z.string().regex(/^\w[\w.+-]*$/);
const anyValues = z.record(z.string(), z.unknown());
const labels = z.record(z.string(), z.string());

export const manifestSchema = z.object({
  format: z.literal(FORMAT),
  key: keySchema,
  kind: z.string(),
  version: z.int(),
  settings: anyValues,
  inputs: z.record(z.string(), keySchema),
  /** The SHA-256 of each file that the step made. */
  files: z.record(fileName, z.string()),
  /** Whether those files are results, to be exported, and not corpus text or weights. */
  portable: z.boolean(),
  facts: anyValues,
  summary: z.string().optional(),
  curve: z.array(z.object({ update: z.int() }).catchall(z.number())).optional(),
  scores: z
    .array(z.object({ testSet: fileName, metric: fileName, value: z.number(), signature: z.string() }))
    .optional(),
  morphgrid: z.string(),
  seconds: z.number(),
  finished: z.string(),
});

const runSchema = z.object({
  name: z.string(),
  /** The label on each axis but `seed`. */
  cell: labels,
  seed: z.int(),
  settings: anyValues,
  /** A hash of all that decides the run's scores but its seed. Runs of one cell share it. */
  recipe: z.string(),
  /** What its `score` step measures, if not BLEU, chrF and chrF++. */
  metrics: z.array(fileName).optional(),
  /** The sets that it is scored on, if not just dev and test. */
  sets: z.array(fileName).optional(),
  /** The value chosen for each tuned setting. With null there is none yet, and its steps are provisional. */
  tuned: anyValues.nullish(),
  /** It is one given system, and has no seeds to vary. */
  fixed: z.literal(true).optional(),
  /** Keys by role, in the order of the chain. The run is done when its `score` step is. See `roleOn`. */
  steps: z.record(z.string(), keySchema).refine((steps) => "corpus" in steps && "score" in steps),
});

const tuningSchema = z.object({
  cell: labels,
  trials: z.array(
    z.object({
      values: anyValues,
      /** All that it has needed so far. Of those, its latest training, and its score on dev if it has come that far. */
      steps: z.array(keySchema),
      train: keySchema.optional(),
      score: keySchema.optional(),
      dropped: z.literal(true).optional(),
    }),
  ),
  chosen: z.int().optional(),
});

const decisionSchema = z.object({ question: z.string(), waitsFor: z.array(keySchema) });

export const experimentSchema = z.object({
  format: z.literal(FORMAT),
  name: nameSchema,
  /** How to plan it again on this machine. Exports leave this out. */
  origin: z
    .object({
      file: z.string(),
      overrides: z.array(z.string()),
      folder: z.string(),
      /** Where the store was, which tells a project that was copied whole from another file of the same name. */
      store: z.string().optional(),
      /** With `--set`: the steps of the versions since the last run without it, for when the file cannot be planned. */
      earlier: z.array(keySchema).optional(),
      /** The file, those that it extends and its scripts as they were, by their paths. */
      texts: z.record(z.string(), z.string()).optional(),
    })
    .optional(),
  axes: z.array(z.string()),
  /** The dotted paths of the settings that the axes give values to. */
  varied: z.array(z.string()).optional(),
  /** A cell's baseline is the cell with these labels, and its own on the other axes. */
  baseline: labels,
  metric: z.string(),
  figures: z.array(figureSchema).optional(),
  /** Scores from the literature, each for the cells with some labels. */
  published: z
    .array(z.object({ source: z.string(), cell: labels, scores: z.record(z.string(), z.number()) }))
    .optional(),
  runs: z.array(runSchema),
  tuning: z.array(tuningSchema).optional(),
  /** What could not be decided yet when it was planned. */
  open: z.array(decisionSchema).optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Decision = z.infer<typeof decisionSchema>;
export type TuningRecord = z.infer<typeof tuningSchema>;
export type RunRecord = z.infer<typeof runSchema>;
export type ExperimentRecord = z.infer<typeof experimentSchema>;

export function kindOf(key: string): string {
  return key.slice(0, key.indexOf("-"));
}

export function renamed(record: ExperimentRecord, name: string): ExperimentRecord {
  const runs = record.runs.map((run) => ({ ...run, name: name + run.name.slice(record.name.length) }));
  return { ...record, name, runs };
}

export function stepKeys({ runs, tuning = [] }: Pick<ExperimentRecord, "runs" | "tuning">): string[] {
  const ofTrials = tuning.flatMap(({ trials }) => trials.flatMap(({ steps }) => steps));
  return [...new Set([...runs.flatMap((run) => Object.values(run.steps)), ...ofTrials])];
}

/** The file of a score step that holds one row of counts for each sentence. */
export function countsFile(testSet: string, metric: string): string {
  return `${testSet}.${metric}.tsv`;
}

export function countsAsJson(table: string): string {
  return `[[${table.trimEnd().replaceAll("\t", ",").replaceAll("\n", "],[")}]]`;
}

/** The role of the step that scores a run by a metric that not every run has. */
export function scoreRole(metric: string): string {
  return `score:${metric}`;
}

/**
 * The steps for the set `test` have plain roles, and those for another have its name too, as in `score@dev`. In a run
 * without such roles, as of version 0.1.0, each step serves dev and test alike.
 */
export function roleOn(set: string, role: string): string {
  return set === "test" ? role : `${role}@${set}`;
}

export function plainRole(role: string): string {
  return role.split("@")[0];
}

export function setsOf({ sets }: RunRecord): string[] {
  return sets ?? ["test", "dev"];
}

/** A run in which the steps for one set have the plain roles. */
export function runOn(set: string, run: RunRecord): RunRecord {
  const own = Object.entries(run.steps).filter(([role]) => role.endsWith(`@${set}`));
  return { ...run, steps: { ...run.steps, ...Object.fromEntries(own.map(([role, key]) => [plainRole(role), key])) } };
}

export function isScoreRole(role: string): boolean {
  return role === "score" || role.startsWith(scoreRole(""));
}

/** The steps that a run is for: its scores and analyses, on every set. */
export function resultKeys({ steps }: RunRecord): string[] {
  const isResult = (role: string): boolean => isScoreRole(role) || role === "analyse" || role === "assessment";
  return Object.entries(steps).flatMap(([role, key]) => (isResult(plainRole(role)) ? key : []));
}

/** The step that holds a run's training pairs and its dev set. */
export function dataKey({ steps }: RunRecord): string {
  return steps.data ?? steps.corpus;
}

/** The file of a score step that numbers each sentence's document, if the set has documents. */
export function documentsFile(testSet: string): string {
  return `${testSet}.documents.txt`;
}

export function analysisFile(testSet: string): string {
  return `${testSet}.analysis.json`;
}

/** The file of an analyse step that holds, for each line of output, the offsets where its words are cut. */
export function cutsFile(testSet: string): string {
  return `${testSet}.cuts.txt`;
}
