import { linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashFile, InputError, joinLines } from "@morphgrid/common";
import { LETTERS_FILE } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { readStepLines } from "../steps/files.ts";
import type { TextKind } from "../steps/step.ts";

export interface ExcerptSettings {
  /** The SHA-256 of each file to take, by its name. */
  files: Record<string, string>;
  /** The lines to leave out of every file, counted from 0. */
  without?: number[];
  /** What finds the words of their text, if it has a script without spaces. */
  dictionaries?: string;
}

export function withoutLines(lines: readonly string[], positions: readonly number[] = []): string[] {
  const leftOut = new Set(positions);
  return lines.filter((_, i) => !leftOut.has(i));
}

/** Some files of another step, under a key that follows from their content. What reads them is spared all other changes. */
export const excerpt: TextKind<ExcerptSettings, { from: Key<"corpus" | "examples" | "annotate" | "screen"> }> = {
  version: 1,
  byContent: true,
  portable: false,
  runsIn: "thread",
  isQuiet: () => true,
  readsInput: () => true,
  async perform({ step: { settings }, inputs, out }) {
    for (const [name, checksum] of Object.entries(settings.files)) {
      const path = join(inputs.from, name);
      if ((await hashFile(path)) !== checksum)
        throw new InputError(`${path} is not as it was when this was planned. Run again.`);
      if (settings.without && name !== LETTERS_FILE)
        writeFileSync(join(out, name), joinLines(withoutLines(readStepLines(path), settings.without)));
      else linkSync(path, join(out, name));
    }
    return { facts: {} };
  },
};
