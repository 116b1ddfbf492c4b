import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, sha256 } from "@morphgrid/common";
import { corpusFile, TEST_SETS, type TestSet } from "@morphgrid/corpora";
import {
  builtInMetric,
  type Metric,
  type MetricCommand,
  type Score,
  type ScoringSettings,
  scaleOf,
  scoreByCommand,
  scoreSystem,
} from "@morphgrid/evaluation";
import { countsFile, type Manifest } from "@morphgrid/store";
import { checkUnchanged, readStepLines } from "./files.ts";
import type { Step, TextKind } from "./step.ts";
import { outputFile } from "./translate.ts";

function readReferences(corpus: string, set: TestSet): string[][] {
  const references: string[][] = [];
  for (let n = 1; existsSync(corpusFile(corpus, set, "target", n)); n++) {
    references.push(readStepLines(corpusFile(corpus, set, "target", n)));
  }
  return references;
}

/** The metrics of every run, or one further metric. A command names its files by their hashes. */
export type ScoreSettings = ScoringSettings | { metric: string; command?: MetricCommand };

async function scoreLines(
  { settings, paths = {} }: Step<ScoreSettings>,
  source: string[],
  hypothesis: string[],
  references: string[][],
): Promise<Record<string, Score>> {
  if ("tokenize" in settings) return scoreSystem(hypothesis, references, settings);
  const { metric, command } = settings;
  if (!command) return scoreSystem(hypothesis, references, undefined, { [metric]: builtInMetric(metric) as Metric });
  const located = { ...command, files: command.files.map((hash) => paths[hash]) };
  const result = await scoreByCommand(located, { source, hypothesis, reference: references[0] });
  await checkUnchanged(paths);
  return { [metric]: result };
}

/** Scores a translate step's outputs or, without one, the source itself: the copy baseline. */
export const score: TextKind<ScoreSettings> = {
  version: 1,
  portable: true,
  runsIn: "thread",
  async perform({ step, inputs, out }) {
    const scores: Manifest["scores"] = [];
    /** Only systems with equal hashes were tested alike, and can be compared. */
    const references: Record<string, string> = {};
    const summary: string[] = [];
    for (const testSet of TEST_SETS) {
      const source = readStepLines(corpusFile(inputs.corpus, testSet, "source"));
      const output = inputs.translate ? readStepLines(outputFile(inputs.translate, testSet)) : source;
      const texts = readReferences(inputs.corpus, testSet);
      references[testSet] = sha256(JSON.stringify(texts));
      for (const [metric, { value, signature, counts }] of Object.entries(
        await scoreLines(step, source, output, texts),
      )) {
        writeFileSync(join(out, countsFile(testSet, metric)), joinLines(counts.map((row) => row.join("\t"))));
        scores.push({ testSet, metric, value, signature });
        if (testSet === "test")
          summary.push(`${scaleOf(metric).label} ${value.toFixed(builtInMetric(metric) ? 1 : 3)}`);
      }
    }
    return { facts: { references }, scores, summary: summary.join(", ") };
  },
};
