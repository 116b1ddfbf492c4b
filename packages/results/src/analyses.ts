import { groupBy, mean, percent } from "@morphgrid/common";
import {
  type ErrorClass,
  FREQUENCY_BANDS,
  METRICS,
  type MetricName,
  type OutputAnalysis,
  type WordGroup,
} from "@morphgrid/evaluation";

/** The accuracy of a smaller group of words is mostly chance. */
export const MIN_GROUP = 30;

export type Accuracy = Omit<WordGroup, "right"> & { accuracy: number };

/** In percent of the reference's words; for extra words, of the output's. */
export function errorRate(analyses: readonly OutputAnalysis[], name: ErrorClass): number {
  return mean(
    analyses.map((own) => percent(own.errors[name], name === "extra" ? own.outputWords : own.referenceWords)),
  );
}

export function unlistedRate(analyses: readonly OutputAnalysis[]): number | null {
  const rates = analyses.flatMap(({ unlisted, outputWords }) => (unlisted ? percent(unlisted.words, outputWords) : []));
  return rates.length > 0 ? mean(rates) : null;
}

/** Bands and indices go in their own order, and tags by frequency. */
export function inOrder(a: Accuracy, b: Accuracy): number {
  if (a.by === "frequency") return FREQUENCY_BANDS.indexOf(a.group) - FREQUENCY_BANDS.indexOf(b.group);
  return a.by === "pos" || a.by === "feature"
    ? b.words - a.words
    : Number.parseFloat(a.group) - Number.parseFloat(b.group);
}

/** In percent, as the mean over seeds. */
export function accuracies(analyses: readonly OutputAnalysis[], by: WordGroup["by"]): Accuracy[] {
  const wanted = analyses.flatMap(({ accuracy }) =>
    accuracy.filter((group) => group.by === by && group.words >= MIN_GROUP),
  );
  return [...groupBy(wanted, ({ group, within }) => `${group}\t${within}`).values()]
    .map((seeds) => {
      const { group, within, words } = seeds[0];
      return { by, group, within, words, accuracy: mean(seeds.map((own) => percent(own.right, own.words))) };
    })
    .sort(inOrder);
}

/** Lengths are scored only by the metrics of every run. */
export function lengthMetric(metric: string): MetricName {
  return Object.hasOwn(METRICS, metric) ? (metric as MetricName) : "chrf++";
}

export function scoresByLength(
  analyses: readonly OutputAnalysis[],
  metric: MetricName,
): { group: string; sentences: number; score: number }[] {
  return [
    ...groupBy(
      analyses.flatMap(({ lengths }) => lengths),
      ({ group }) => group,
    ),
  ].map(([group, seeds]) => ({
    group,
    sentences: seeds[0].sentences,
    score: mean(seeds.map((own) => own[metric])),
  }));
}
