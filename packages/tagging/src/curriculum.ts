import { mean, sum } from "@morphgrid/common";
import { type Analysis, featuresOf } from "./analysis.ts";

/** A feature's error rate counts as if it had been seen so many more times at the overall rate. */
const PRIOR_COUNT = 10;
/** No sentence weighs more than this many times the typical one, or less than one part in this many. */
const MAX_FACTOR = 4;

export interface FeatureErrors {
  /** The share of all the references' features that the translations lack. */
  overall: number;
  byFeature: Map<string, number>;
}

/** A feature is missed as often as a reference has it more often than its translation. */
export function findFeatureErrors(references: readonly Analysis[][], outputs: readonly Analysis[][]): FeatureErrors {
  const counts = new Map<string, { wanted: number; missed: number }>();
  for (const [i, reference] of references.entries()) {
    const found = new Map<string, number>();
    for (const feature of outputs[i].flatMap(featuresOf)) found.set(feature, (found.get(feature) ?? 0) + 1);
    for (const feature of reference.flatMap(featuresOf)) {
      const { wanted, missed } = counts.get(feature) ?? { wanted: 0, missed: 0 };
      const left = found.get(feature) ?? 0;
      found.set(feature, left - 1);
      counts.set(feature, { wanted: wanted + 1, missed: missed + Number(left <= 0) });
    }
  }
  const all = [...counts.values()];
  const overall = sum(all.map(({ missed }) => missed)) / Math.max(1, sum(all.map(({ wanted }) => wanted)));
  const smoothed = [...counts].map(([feature, { wanted, missed }]): [string, number] => [
    feature,
    (missed + PRIOR_COUNT * overall) / (wanted + PRIOR_COUNT),
  ]);
  return { overall, byFeature: new Map(smoothed) };
}

/** A word is as hard as its hardest feature, and a sentence is the mean of its words that have features. */
export function difficultyOf(sentence: readonly Analysis[], { overall, byFeature }: FeatureErrors): number {
  const words = sentence.map(featuresOf).filter((features) => features.length > 0);
  if (words.length === 0) return overall;
  return mean(words.map((features) => Math.max(...features.map((feature) => byFeature.get(feature) ?? overall))));
}

/** Weights with a mean of 1. */
export function weighSentences(difficulties: readonly number[], strength: number): number[] {
  const typical = mean(difficulties);
  const weights = difficulties.map((difficulty) =>
    typical > 0 ? Math.min(MAX_FACTOR, Math.max(1 / MAX_FACTOR, (difficulty / typical) ** strength)) : 1,
  );
  const scale = mean(weights);
  return weights.map((weight) => weight / scale);
}
