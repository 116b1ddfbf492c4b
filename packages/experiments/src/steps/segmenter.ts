import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusFile, type Side, tokenize } from "@morphgrid/corpora";
import { countFileWords, learnSegmenter, type MethodSettings } from "@morphgrid/segmentation";
import type { TextKind } from "./step.ts";

export const SEGMENTER_FILE = "model.txt";

export const segmenter: TextKind<{ sides: Side[]; learn: MethodSettings }> = {
  version: 1,
  portable: false,
  runsIn: "thread",
  async perform({ step: { settings }, inputs, out }) {
    const files = settings.sides.flatMap((side) =>
      (["train", "monolingual"] as const).map((part) => corpusFile(inputs.corpus, part, side)),
    );
    const { model, facts, shortfall } = learnSegmenter(await countFileWords(files, tokenize), settings.learn);
    writeFileSync(join(out, SEGMENTER_FILE), model);
    return { facts: { ...facts, shortfall }, summary: shortfall && `the corpus allows ${shortfall}` };
  },
};
