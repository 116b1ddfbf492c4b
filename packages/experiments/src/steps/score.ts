import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, sha256 } from "@morphgrid/common";
import { corpusFile, TEST_SETS, type TestSet } from "@morphgrid/corpora";
import { METRICS, type ScoringSettings, scoreSystem } from "@morphgrid/evaluation";
import { countsFile, type Manifest } from "@morphgrid/store";
import { readStepLines } from "./files.ts";
import type { TextKind } from "./step.ts";
import { outputFile } from "./translate.ts";

function readReferences(corpus: string, set: TestSet): string[][] {
  const references: string[][] = [];
  for (let n = 1; existsSync(corpusFile(corpus, set, "target", n)); n++) {
    references.push(readStepLines(corpusFile(corpus, set, "target", n)));
  }
  return references;
}

/** Scores a translate step's outputs or, without one, the source itself: the copy baseline. */
export const score: TextKind<ScoringSettings> = {
  version: 1,
  portable: true,
  runsIn: "thread",
  async perform({ step, inputs, out }) {
    const scores: Manifest["scores"] = [];
    /** Only systems with equal hashes were tested alike, and can be compared. */
    const references: Record<string, string> = {};
    const summary: string[] = [];
    for (const testSet of TEST_SETS) {
      const path = inputs.translate
        ? outputFile(inputs.translate, testSet)
        : corpusFile(inputs.corpus, testSet, "source");
      const texts = readReferences(inputs.corpus, testSet);
      references[testSet] = sha256(JSON.stringify(texts));
      for (const [metric, { value, signature, counts }] of Object.entries(
        scoreSystem(readStepLines(path), texts, step.settings),
      )) {
        writeFileSync(join(out, countsFile(testSet, metric)), joinLines(counts.map((row) => row.join("\t"))));
        scores.push({ testSet, metric, value, signature });
        if (testSet === "test") summary.push(`${METRICS[metric as keyof typeof METRICS].label} ${value.toFixed(1)}`);
      }
    }
    return { facts: { references }, scores, summary: summary.join(", ") };
  },
};
