import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines } from "@morphgrid/common";
import { corpusFile, TEST_SETS, type TestSet } from "@morphgrid/corpora";
import { type DecodingSettings, translateLines } from "@morphgrid/trainer";
import type { WorkerKind } from "./step.ts";

export function outputFile(folder: string, set: TestSet): string {
  return join(folder, `${set}.txt`);
}

/** Lines that a step wrote, exactly as it wrote them. */
export function readStepLines(path: string): string[] {
  return readFileSync(path, "utf8").split("\n").slice(0, -1);
}

export const translate: WorkerKind<DecodingSettings> = {
  version: 1,
  portable: true,
  runsIn: "worker",
  resumes: false,
  async perform({ step, inputs, out }, runJob, hooks) {
    const sources = TEST_SETS.map((set) => readStepLines(corpusFile(inputs.corpus, set, "source")));
    const request = { model: inputs.train, lines: sources.flat(), decoding: step.settings, scratch: join(out, "job") };
    const { lines, platform } = await translateLines(request, runJob, hooks);
    for (const [i, set] of TEST_SETS.entries())
      writeFileSync(outputFile(out, set), joinLines(lines.splice(0, sources[i].length)));
    return { facts: platform };
  },
};
