import { readFileSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson, describeError, InputError, isRecord } from "@morphgrid/common";
import { z } from "zod";
import { type ExperimentRecord, experimentSchema, FORMAT, keySchema, type RunRecord } from "./records.ts";

export const EXPORT_FILE = "export.json";
export const EXPORT_FORMAT = 2;
export const exportSchema = experimentSchema
  .omit({ origin: true })
  .extend({ format: z.literal([1, EXPORT_FORMAT]), failures: z.record(keySchema, z.string()) });

/** `where` names the bytes in an error. */
export function parseChecked<T>(bytes: Uint8Array, schema: z.ZodType<T>, where: string): T {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new InputError(describeError(error, where));
  }
  if (isRecord(value) && Number(value.format) > EXPORT_FORMAT)
    throw new InputError(`${where} was written by a newer morphgrid.`);
  const { data, error } = schema.safeParse(value);
  if (error) throw new InputError(`${where}: ${error.issues[0].path.join(".")}: ${error.issues[0].message}`);
  return data;
}

export function readChecked<T>(path: string, schema: z.ZodType<T>): T {
  try {
    return parseChecked(readFileSync(path), schema, path);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(describeError(error, path));
  }
}

export interface ExportFile {
  format: number;
  record: ExperimentRecord;
  /** Messages, by the key of the step that failed. */
  failures: Record<string, string>;
}

export function readExportFile(folder: string): ExportFile {
  const { failures, ...record } = readChecked(join(folder, EXPORT_FILE), exportSchema);
  return { format: record.format, record: { ...record, format: FORMAT }, failures };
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
