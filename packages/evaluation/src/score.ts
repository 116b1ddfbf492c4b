import { mapValues, morphgridVersion } from "@morphgrid/common";
import { z } from "zod";
import { bleu } from "./bleu.ts";
import { pairedBootstrap } from "./bootstrap.ts";
import { chrf } from "./chrf.ts";
import { type Metric, type ScoringSettings, type SentenceCounts, sumCounts } from "./metric.ts";
import { TOKENIZER_NAMES } from "./tokenizers.ts";

export const METRICS = { bleu, chrf: chrf(0), "chrf++": chrf(2) } satisfies Record<string, Metric>;
export type MetricName = keyof typeof METRICS;
export const METRIC_NAMES = Object.keys(METRICS) as MetricName[];

export const scoringSchema = z.strictObject({
  metric: z.enum(METRIC_NAMES).default("chrf++").describe("The metric that decides verdicts"),
  tokenize: z.enum(TOKENIZER_NAMES).describe("BLEU's tokeniser; by default it suits the target language").optional(),
});

export interface Score {
  value: number;
  signature: string;
  counts: SentenceCounts;
}

/** Scores one system by every metric. Each reference is a whole translation of the test set. */
export function scoreSystem(
  hypotheses: readonly string[],
  references: readonly (readonly string[])[],
  settings: ScoringSettings = { tokenize: "13a" },
): Record<MetricName, Score> {
  if (hypotheses.length === 0 || references.some((lines) => lines.length !== hypotheses.length)) {
    throw new RangeError("outputs and references must have the same, positive number of lines");
  }
  const bySentence = hypotheses.map((_, i) => references.map((lines) => lines[i]));
  return mapValues(METRICS, (metric) => {
    const counts = hypotheses.map((hypothesis, i) => metric.count(hypothesis, bySentence[i], settings));
    const signature = `nrefs:${references.length}|${metric.signature(settings)}|version:morphgrid-${morphgridVersion()}`;
    return { value: metric.score(sumCounts(counts)), signature, counts };
  });
}

export type SystemScores = Record<MetricName, number> & {
  /** From the paired bootstrap against the first system, whose own are null. */
  p: Record<MetricName, number | null>;
  signatures: Record<MetricName, string>;
};

export function scoreSystems(
  systems: readonly (readonly string[])[],
  references: readonly (readonly string[])[],
  settings?: ScoringSettings,
): SystemScores[] {
  const scores = systems.map((hypotheses) => scoreSystem(hypotheses, references, settings));
  const tests = METRIC_NAMES.map((name) => ({
    metric: METRICS[name],
    systems: scores.map((score) => score[name].counts),
  }));
  const pValues = systems.length > 1 ? pairedBootstrap(tests) : [];
  return scores.map((score, i) => ({
    ...mapValues(score, ({ value }) => value),
    p: mapValues(score, (_, name) => (i === 0 ? null : pValues[METRIC_NAMES.indexOf(name)][i])),
    signatures: mapValues(score, ({ signature }) => signature),
  }));
}
