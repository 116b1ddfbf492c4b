import { randomUUID } from "node:crypto";
import {
  closeSync,
  createWriteStream,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { errorCode } from "./errors.ts";

/** Readers see the old content or the new, never a part, even if the writer is killed. */
export function writeAtomically(path: string, data: string | Uint8Array): void {
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    writeFileSync(partial, data, { flush: true });
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}

export function flushToDisk(path: string): void {
  const file = openSync(path, "r+");
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

export function writeJson(path: string, value: unknown): void {
  writeAtomically(path, `${JSON.stringify(value, null, 1)}\n`);
}

/** Reads a file that morphgrid wrote. What users bring goes through a schema as well. */
export function readJson<T>(path: string): T {
  const text = readFileSync(path, "utf8");
  try {
    return JSON.parse(text) as T;
  } catch {
    throw new Error(`${path}: the file is damaged (not valid JSON)`);
  }
}

/** The result of reading something that another process may not have made yet, or has just removed. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

export function listFolder(path: string): string[] {
  return ifPresent(() => readdirSync(path))?.sort() ?? [];
}

/** `writeAtomically` for text too large to be one string. It makes the folder if need be. */
export async function writeStreamAtomically(
  path: string,
  parts: Iterable<string> | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const partial = `${path}.${randomUUID()}.partial`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    await pipeline(parts, createWriteStream(partial, { flush: true }));
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}
