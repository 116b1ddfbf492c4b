import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hashFile, InputError, Interrupted, readLineBatches, regroup, splitMember } from "@morphgrid/common";

const CHARACTERS_AT_ONCE = 1_000_000;

/** A step's key holds the hashes that the user's files had when it was planned. */
export async function checkUnchanged(paths: Record<string, string>): Promise<void> {
  for (const [hash, path] of Object.entries(paths)) {
    const unchanged = hash.startsWith(await hashFile(splitMember(path).file));
    if (!unchanged) throw new InputError(`${path} changed while it was being read. Run again.`);
  }
}

/** Lines that a step wrote, exactly as it wrote them. */
export function readStepLines(path: string): string[] {
  return readFileSync(path, "utf8").split("\n").slice(0, -1);
}

/** `output` is `lemmas` or `attributes`, if it is not the text itself. */
export function outputFile(folder: string, set: string, output = "forms"): string {
  return join(folder, output === "forms" ? `${set}.txt` : `${set}.${output}.txt`);
}

/** A file's lines in portions for a tagger or analyser, between which the step may be stopped. */
export async function* readPortions(path: string, signal?: AbortSignal): AsyncGenerator<string[]> {
  for await (const lines of regroup(readLineBatches(path), (line) => line.length + 1, CHARACTERS_AT_ONCE)) {
    if (signal?.aborted) throw new Interrupted();
    yield lines;
  }
}
