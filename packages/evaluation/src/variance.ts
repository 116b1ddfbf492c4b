import { mean, sum } from "@morphgrid/common";
import { type Metric, type SentenceCounts, sumCounts } from "./metric.ts";

/** A run's score, and each sentence's part in it. */
export interface ScoredRun {
  score: number;
  /** Jackknife influences: they add up to 0, and their squares to the score's sampling variance. */
  influences: Float64Array;
}

/** A system's runs, one for each seed, on one test set. */
export interface System {
  seeds: number;
  mean: number;
  /** The influence of each sentence on `mean`. */
  influences: Float64Array;
  /** The variance of `mean` from the choice of seeds. */
  seedVariance: number;
  /** The part of that which is seeds differing by chance on single sentences. */
  interaction: number;
}

export function analyseRun(metric: Pick<Metric, "score">, counts: SentenceCounts): ScoredRun {
  const totals = sumCounts(counts);
  const rest = new Float64Array(totals.length);
  const without = Float64Array.from(counts, (row) => {
    for (let i = 0; i < rest.length; i++) rest[i] = totals[i] - row[i];
    return metric.score(rest);
  });
  const centre = mean(without);
  const scale = Math.sqrt(1 - 1 / counts.length);
  return { score: metric.score(totals), influences: without.map((score) => (centre - score) * scale) };
}

function squaredDistance(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - b[i]) ** 2;
  return total;
}

/** A two-way analysis of variance, seeds by sentences. With one seed its variances are NaN. */
export function analyseSystem(runs: readonly ScoredRun[]): System {
  const seeds = runs.length;
  const average = mean(runs.map((run) => run.score));
  const influences = new Float64Array(runs[0].influences.length);
  for (const run of runs) for (let i = 0; i < influences.length; i++) influences[i] += run.influences[i] / seeds;
  const divisor = seeds * (seeds - 1);
  return {
    seeds,
    mean: average,
    influences,
    seedVariance: sum(runs.map((run) => (run.score - average) ** 2)) / divisor,
    interaction: sum(runs.map((run) => squaredDistance(run.influences, influences))) / divisor,
  };
}

/** An estimate with its two sources of error. */
export interface Estimate {
  value: number;
  /** From few seeds, and so itself uncertain. */
  seedVariance: number;
  seedDegrees: number;
  /** From many sentences, and so taken as known. */
  testVariance: number;
}

/**
 * The spread between seeds and the spread between sentences both contain the interaction, so it is
 * taken out of the second. It is also a floor for the first, should the seeds agree by luck.
 */
function combine(value: number, systems: readonly System[], sentenceVariance: number): Estimate {
  const interaction = sum(systems.map((system) => system.interaction));
  return {
    value,
    seedVariance: Math.max(interaction, sum(systems.map((system) => system.seedVariance))),
    seedDegrees: systems.length * (Math.min(...systems.map((system) => system.seeds)) - 1),
    testVariance: Math.max(0, sentenceVariance - interaction),
  };
}

export function estimateMean(system: System): Estimate {
  return combine(system.mean, [system], sum(system.influences.map((influence) => influence ** 2)));
}

export function estimateDifference(system: System, baseline: System): Estimate {
  return combine(
    system.mean - baseline.mean,
    [system, baseline],
    squaredDistance(system.influences, baseline.influences),
  );
}
