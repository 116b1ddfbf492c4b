import { mapValues, morphgridVersion } from "@morphgrid/common";
import { type Metric, type ScoringSettings, type SentenceCounts, sumCounts } from "./metric.ts";
import { METRICS, type MetricName } from "./metrics.ts";
import { pairedBootstrap } from "./statistics/bootstrap.ts";

export interface Score {
  value: number;
  signature: string;
  counts: SentenceCounts;
}

/** Scores one system. Each reference is a whole translation of the test set. */
export function scoreSystem<Name extends string = MetricName>(
  hypotheses: readonly string[],
  references: readonly (readonly string[])[],
  settings: ScoringSettings = { tokenize: "13a" },
  metrics = METRICS as Record<string, Metric> as Record<Name, Metric>,
): Record<Name, Score> {
  if (hypotheses.length === 0 || references.some((lines) => lines.length !== hypotheses.length)) {
    throw new RangeError("outputs and references must have the same, positive number of lines");
  }
  const all: Metric[] = Object.values(metrics);
  const bySentence = hypotheses.map((hypothesis, i) => {
    const own = references.map((lines) => lines[i]);
    return all.map((metric) => metric.count(hypothesis, own, settings));
  });
  return mapValues(metrics, (metric, name) => {
    const position = Object.keys(metrics).indexOf(name);
    const counts = bySentence.map((rows) => rows[position]);
    const signature = `nrefs:${references.length}|${metric.signature(settings)}|version:morphgrid-${morphgridVersion()}`;
    return { value: metric.score(sumCounts(counts)), signature, counts };
  });
}

export type SystemScores<Name extends string> = Record<Name, number> & {
  /** From the paired bootstrap against the first system, whose own are null. */
  p: Record<Name, number | null>;
  signatures: Record<Name, string>;
};

export function scoreSystems<Name extends string = MetricName>(
  systems: readonly (readonly string[])[],
  references: readonly (readonly string[])[],
  settings?: ScoringSettings,
  metrics = METRICS as Record<string, Metric> as Record<Name, Metric>,
): SystemScores<Name>[] {
  const names = Object.keys(metrics) as Name[];
  const scores = systems.map((hypotheses) => scoreSystem(hypotheses, references, settings, metrics));
  const tests = names.map((name) => ({ metric: metrics[name], systems: scores.map((score) => score[name].counts) }));
  const pValues = systems.length > 1 ? pairedBootstrap(tests) : [];
  return scores.map((score, i) => ({
    ...mapValues(score, ({ value }) => value),
    p: mapValues(score, (_, name) => (i === 0 ? null : pValues[names.indexOf(name)][i])),
    signatures: mapValues(score, ({ signature }) => signature),
  }));
}
