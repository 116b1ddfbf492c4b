import { writeFileSync } from "node:fs";
import { detach, fingerprint, InputError, joinLines, plural, readLineBatches } from "@morphgrid/common";
import { type CleanSettings, corpusFile, findFault, normalize, tokenizerIn } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { readStepLines } from "../steps/files.ts";
import type { TextKind } from "../steps/step.ts";

import { copyLetters, SYNTHETIC } from "./mix.ts";

/** Draws the sentences to back-translate: distinct ones that no real pair has. A larger ratio holds all of a smaller. */
export const choose: TextKind<
  { ratio: number; language: string; clean: CleanSettings },
  { from: Key<"data" | "mix"> }
> = {
  version: 1,
  portable: false,
  runsIn: "thread",
  async perform({ step: { settings }, inputs: { from }, out }) {
    const { ratio, language, clean } = settings;
    const keyOf = (line: string): number => fingerprint(normalize(line, language));
    const tokenize = tokenizerIn(from);
    const real = readStepLines(corpusFile(from, "train", "target")).map(keyOf);
    const [known, wanted] = [new Set(real), Math.ceil(ratio * real.length)];
    let drawn = new Map<number, string>();
    const lowest = (): [number, string][] => [...drawn].sort(([a], [b]) => a - b).slice(0, wanted);
    for await (const lines of readLineBatches(corpusFile(from, "monolingual", "target"))) {
      for (const text of lines) {
        const key = keyOf(text);
        if (!known.has(key) && !drawn.has(key) && !findFault({ line: 1, source: text, target: text }, clean, tokenize))
          drawn.set(key, detach(text));
      }
      if (drawn.size > 2 * wanted) drawn = new Map(lowest());
    }
    const lines = lowest().map(([, text]) => text);
    if (lines.length === 0)
      throw new InputError(
        `The monolingual text in ${language} has no sentence to back-translate: all are in the training, dev or test sets, or too long.`,
      );
    writeFileSync(corpusFile(out, SYNTHETIC, "source"), joinLines(lines));
    copyLetters(out, from);
    const shortfall =
      lines.length < wanted ? `only ${lines.length} of ${plural(wanted, "sentence")} to back-translate` : undefined;
    return { facts: { sentences: lines.length, shortfall }, summary: shortfall ?? plural(lines.length, "sentence") };
  },
};
