import { readFileSync } from "node:fs";
import { canonicalJson, describeError, InputError, isRecord } from "@morphgrid/common";
import { z } from "zod";
import { type ExperimentRecord, experimentSchema, FORMAT, keySchema, type RunRecord } from "./records.ts";

export const EXPORT_FILE = "export.json";
export const exportSchema = experimentSchema
  .omit({ origin: true })
  .extend({ failures: z.record(keySchema, z.string()) });

export function readChecked<T>(path: string, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new InputError(describeError(error, path));
  }
  if (isRecord(value) && Number(value.format) > FORMAT)
    throw new InputError(`${path} was written by a newer morphgrid.`);
  const { data, error } = schema.safeParse(value);
  if (error) throw new InputError(`${path}: ${error.issues[0].path.join(".")}: ${error.issues[0].message}`);
  return data;
}

/** Two parts of one study, such as different seeds run on different machines, become one. */
export function mergeRecords(
  known: ExperimentRecord,
  other: ExperimentRecord,
  onClash: (what: string) => string,
): ExperimentRecord {
  const names = new Set(known.runs.map((run) => run.name));
  const cellOf = (run: RunRecord): string => canonicalJson(run.cell);
  const recipes = new Map(known.runs.map((run) => [cellOf(run), run.recipe]));
  const clash = other.runs.find((run) => (recipes.get(cellOf(run)) ?? run.recipe) !== run.recipe);
  if (clash) throw new InputError(onClash(`other settings or data for ${clash.name}`));
  if (canonicalJson(known.axes) !== canonicalJson(other.axes)) throw new InputError(onClash("other axes"));
  // One part may have analyses or metrics that the other lacks.
  const others = new Map(other.runs.map((run) => [run.name, run.steps]));
  const shared = known.runs.map((run) => ({ ...run, steps: { ...run.steps, ...others.get(run.name), ...run.steps } }));
  return { ...known, runs: [...shared, ...other.runs.filter((run) => !names.has(run.name))] };
}
