/* A random-effects meta-analysis of one comparison, made on each of several language pairs or other groups. */
import { groupBy, sum } from "@morphgrid/common";
import { MAX_DEGREES, solveFalling } from "./distributions.ts";
import { errorOf } from "./inference.ts";
import { type Duel, type Estimate, estimateDifference, squaredDistance } from "./variance.ts";

export interface Pooled {
  estimate: Estimate;
  /** τ: the deviation of the true difference from one group to another. */
  spread: number;
  /** I²: the share of the variance between the groups' differences that is not noise. */
  heterogeneity: number;
}

/** Keeps a group whose runs agree exactly from having all the weight. */
const LEAST_VARIANCE = 1e-9;

/** What groups on one test set add to the variance of a weighted mean, since its sentences are the same in each. */
function sharedVariance(duels: readonly Duel[], weights: readonly number[]): number {
  const together = new Float64Array(duels[0][0].influences.length);
  for (const [i, [system, baseline]] of duels.entries())
    for (let unit = 0; unit < together.length; unit++)
      together[unit] += weights[i] * (system.influences[unit] - baseline.influences[unit]);
  const apart = duels.map(
    ([system, baseline], i) => weights[i] ** 2 * squaredDistance(system.influences, baseline.influences),
  );
  return Math.max(0, squaredDistance(together) - sum(apart));
}

/** τ is Paule and Mandel's, and the interval Hartung and Knapp's. Groups with equal `testSets` share their sentences. */
export function poolDuels(duels: readonly Duel[], testSets: readonly unknown[]): Pooled {
  const estimates = duels.map(estimateDifference);
  const degrees = duels.length - 1;
  function fit(between: number): { weights: number[]; total: number; value: number; q: number } {
    const weights = estimates.map((estimate) => 1 / (Math.max(LEAST_VARIANCE, errorOf(estimate) ** 2) + between));
    const total = sum(weights);
    const value = sum(estimates.map((estimate, i) => weights[i] * estimate.value)) / total;
    return {
      weights,
      total,
      value,
      q: sum(estimates.map((estimate, i) => weights[i] * (estimate.value - value) ** 2)),
    };
  }
  const values = estimates.map(({ value }) => value);
  const { q } = fit(0);
  const spread =
    q > degrees ? solveFalling((tau) => fit(tau ** 2).q, degrees, 0, Math.max(...values) - Math.min(...values)) : 0;
  const { weights, total, value } = fit(spread ** 2);
  const shared = [...groupBy(duels.keys(), (i) => testSets[i]).values()].map((own) =>
    sharedVariance(
      own.map((i) => duels[i]),
      own.map((i) => weights[i] / total),
    ),
  );
  return {
    estimate: {
      value,
      seedVariance: 1 / total + sum(shared),
      seedDegrees: degrees,
      testVariance: 0,
      testDegrees: MAX_DEGREES,
    },
    spread,
    heterogeneity: q > degrees ? 1 - degrees / q : 0,
  };
}
