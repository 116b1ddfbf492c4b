import { appendFileSync, copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, plural } from "@morphgrid/common";
import {
  type CleanSettings,
  canonical,
  corpusFile,
  findFault,
  LETTERS_FILE,
  lettersIn,
  readAligned,
  SIDES,
  type Side,
  tokenizerIn,
} from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { outputFile, readStepLines } from "../steps/files.ts";
import type { TextKind } from "../steps/step.ts";

/** The name of the set that is back-translated. */
export const SYNTHETIC = "synthetic";
/** Starts a synthetic source. As one symbol, it is one token to every segmenter. */
const TAG = "⟲";

type Data = Key<"data" | "mix">;

export function copyLetters(out: string, ...folders: string[]): void {
  const letters = [...new Set(folders.map(lettersIn).join(""))].sort().join("");
  if (letters) writeFileSync(join(out, LETTERS_FILE), letters);
}

/** How a training set is made from the input `from`. */
export type MixSettings =
  | { how: "reversed" }
  /** With the input `other`'s training pairs after its own. */
  | { how: "joined" }
  /** With the input `chosen`, and its translations. */
  | { how: "synthetic"; ratio: number; tag: boolean; clean: CleanSettings };

interface MixInputs {
  from: Data;
  other?: Data;
  chosen?: Key<"choose">;
  translated?: Key<"backtranslate">;
}

/** A training set that comes from others. Real pairs are all kept, and so is the dev set. */
export const mix: TextKind<MixSettings, MixInputs> = {
  version: 1,
  portable: false,
  runsIn: "thread",
  isQuiet: ({ how }) => how !== "synthetic",
  async perform({ step: { settings }, inputs: { from, other, chosen = "", translated = "" }, out }) {
    for (const part of ["train", "dev", "monolingual"])
      for (const [i, side] of SIDES.entries())
        copyFileSync(
          corpusFile(from, part, SIDES[settings.how === "reversed" ? 1 - i : i]),
          corpusFile(out, part, side),
        );
    copyLetters(out, from, other ?? from);
    const append = (pairs: readonly Record<Side, string>[]): void => {
      for (const side of SIDES)
        appendFileSync(corpusFile(out, "train", side), joinLines(pairs.map((pair) => pair[side])));
    };
    if (other)
      for await (const pairs of readAligned(SIDES.map((side) => corpusFile(other, "train", side)))) append(pairs);
    if (settings.how !== "synthetic") return { facts: {} };

    const targets = readStepLines(corpusFile(chosen, SYNTHETIC, "source"));
    const tokenize = tokenizerIn(from);
    const pairs = readStepLines(outputFile(translated, SYNTHETIC))
      .map((source, i) => ({ line: i + 1, source: canonical(source), target: targets[i] }))
      .filter((pair) => !findFault(pair, settings.clean, tokenize));
    append(pairs.map(({ source, target }) => ({ source: settings.tag ? `${TAG} ${source}` : source, target })));
    const dropped = targets.length - pairs.length;
    return {
      facts: { synthetic: pairs.length, dropped },
      summary:
        plural(pairs.length, "synthetic pair") + (dropped > 0 ? `; left out: ${dropped} of an unlikely length` : ""),
    };
  },
};
