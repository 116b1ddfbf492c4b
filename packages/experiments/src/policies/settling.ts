import { plural } from "@morphgrid/common";
import { knownMetric, sentencesToSettle } from "@morphgrid/evaluation";
import { cellsOf, marginOf } from "@morphgrid/results";
import type { ExperimentRecord, Store } from "@morphgrid/store";

/** What to say before training, if a test set is too small to show that two cells are equivalent. */
export function describeSmallTests(record: ExperimentRecord, store: Store): string[] {
  const margin = marginOf(record, record.metric);
  if (!margin || !knownMetric(record.metric) || Object.keys(record.baseline).length === 0 || cellsOf(record).length < 2)
    return [];
  const needed = sentencesToSettle(margin, record.metric);
  const corpora = [...new Set(record.runs.map(({ steps }) => steps.corpus))];
  const sizes = corpora.flatMap(
    (key) => (store.manifest(key)?.facts.pairs as { test: number } | undefined)?.test ?? [],
  );
  return [...new Set(sizes.filter((size) => size < needed))].map(
    (size) =>
      `A test set of ${plural(size, "sentence")} is too small to settle close comparisons: differences under about ${(margin * Math.sqrt(needed / size)).toFixed(1)} points may stay unclear, however many seeds there are. About ${needed.toLocaleString("en")} sentences would do for scoring.margin ${margin}.`,
  );
}
