import { writeFileSync } from "node:fs";
import { InputError, isBlank, joinLines, plural } from "@morphgrid/common";
import { readColumns, respell, type Spelling } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { withoutLines } from "../../data/excerpt.ts";
import { checkUnchanged, outputFile } from "../../steps/files.ts";
import type { TextKind } from "../../steps/step.ts";

interface SupplySettings {
  set: string;
  /** By its hash. */
  file: string;
  /** The sentences of the set as the user has it, and the positions of those that are left out. */
  size: number;
  without?: number[];
  spelling?: Spelling;
}

/** Takes in a file of translations that were made elsewhere, in the normal form of the references. */
export const supply: TextKind<SupplySettings, { sources: Key<"sources"> }> = {
  version: 2,
  portable: true,
  runsIn: "thread",
  readsInput: () => true,
  async perform({ step: { settings, paths = {} }, out }) {
    const { set, file, size, without, spelling } = settings;
    const [lines] = await readColumns([paths[file]]);
    await checkUnchanged(paths);
    if (lines.length < size || !lines.slice(size).every(isBlank))
      throw new InputError(
        `${paths[file]} has ${plural(lines.length, "line")}, but the set "${set}" has ${plural(size, "sentence")}.`,
      );
    const kept = withoutLines(lines.slice(0, size), without);
    writeFileSync(outputFile(out, set), respell(joinLines(kept).normalize(), spelling));
    const empty = kept.filter(isBlank).length;
    return { facts: { empty }, summary: empty > 0 ? plural(empty, "empty line") : undefined };
  },
};
