import { appendFileSync, copyFileSync, writeFileSync } from "node:fs";
import { fingerprint, InputError, isBlank, joinLines, plural } from "@morphgrid/common";
import { corpusFile, normalize, readAligned, SIDES } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { readStepLines } from "../steps/files.ts";
import type { TextKind } from "../steps/step.ts";

import { copyLetters } from "./mix.ts";

/** A parent's data, less the pairs that would give away a sentence of the child's dev or test set. */
export const screen: TextKind<{ sets: string[] }, { from: Key<"corpus">; child: Key<"corpus" | "examples"> }> = {
  version: 1,
  portable: false,
  runsIn: "thread",
  async perform({ step: { settings }, inputs: { from, child }, out }) {
    const keyOf = (line: string): number => fingerprint(normalize(line, ""));
    const heldOut = new Set(
      settings.sets
        .flatMap((set) => SIDES.flatMap((side) => readStepLines(corpusFile(child, set, side))))
        .filter((line) => !isBlank(line))
        .map(keyOf),
    );
    for (const side of SIDES) {
      for (const part of ["dev", "monolingual"])
        copyFileSync(corpusFile(from, part, side), corpusFile(out, part, side));
      writeFileSync(corpusFile(out, "train", side), "");
    }
    copyLetters(out, from);
    const facts = { pairs: 0, overlap: 0 };
    for await (const batch of readAligned(SIDES.map((side) => corpusFile(from, "train", side)))) {
      const pairs = batch.filter((pair) => SIDES.every((side) => !heldOut.has(keyOf(pair[side]))));
      for (const side of SIDES)
        appendFileSync(corpusFile(out, "train", side), joinLines(pairs.map((pair) => pair[side])));
      facts.pairs += pairs.length;
      facts.overlap += batch.length - pairs.length;
    }
    if (facts.pairs === 0)
      throw new InputError("Every pair of the parent's corpus has a sentence of the dev or test sets.");
    return {
      facts,
      summary: `${plural(facts.pairs, "pair")}; left out: ${facts.overlap} with a sentence of the child's dev or test sets`,
    };
  },
};
