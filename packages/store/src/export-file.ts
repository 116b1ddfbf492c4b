import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeError, InputError, isRecord } from "@morphgrid/common";
import { z } from "zod";
import { type ExperimentRecord, experimentSchema, FORMAT, keySchema } from "./records.ts";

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
