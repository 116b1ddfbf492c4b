import { readFileSync } from "node:fs";
import { hashFile, InputError, splitMember } from "@morphgrid/common";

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
