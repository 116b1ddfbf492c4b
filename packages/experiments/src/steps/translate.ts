import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines } from "@morphgrid/common";
import { TEST_SETS, type TestSet } from "@morphgrid/corpora";
import { type DecodingSettings, translateSentences } from "@morphgrid/trainer";
import { readPart } from "./annotate.ts";
import type { WorkerKind } from "./step.ts";

export function outputFile(folder: string, set: TestSet): string {
  return join(folder, `${set}.txt`);
}

export const translate: WorkerKind<DecodingSettings> = {
  version: 1,
  portable: true,
  runsIn: "worker",
  resumes: false,
  async perform({ step, inputs, out }, runJob, hooks) {
    const sources = await Promise.all(
      TEST_SETS.map((set) => readPart(inputs.corpus, inputs.sourceTags, set, "source")),
    );
    const request = {
      model: inputs.train,
      sentences: sources.flat(),
      decoding: step.settings,
      scratch: join(out, "job"),
    };
    const { lines, platform } = await translateSentences(request, runJob, hooks);
    for (const [i, set] of TEST_SETS.entries())
      writeFileSync(outputFile(out, set), joinLines(lines.splice(0, sources[i].length)));
    return { facts: platform };
  },
};
