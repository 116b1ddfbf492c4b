/// <reference path="./jstat.d.ts" />
import jStat from "jstat";
import { type Estimate, estimateDifference, type System } from "./variance.ts";

export const SIGNIFICANCE = 0.05;
/** Beyond this, Student's t is the normal distribution for every purpose here. */
const MAX_DEGREES = 10_000;

export interface Inference {
  low: number;
  high: number;
  /** Against a true value of 0. */
  p: number;
}

/**
 * Satterthwaite's degrees of freedom, but from an upper bound on the seed variance. With the
 * estimate itself, seeds that agree by luck would shrink the error and raise the degrees at once:
 * with two seeds, 7.5% of equal systems would get a winner. docs/statistics.md has the simulations.
 */
function degreesOfFreedom({ seedVariance, seedDegrees, testVariance }: Estimate, level: number): number {
  const upper = (seedVariance * seedDegrees) / jStat.chisquare.inv(0.3 * Math.sqrt(level / SIGNIFICANCE), seedDegrees);
  return Math.min(MAX_DEGREES, seedDegrees * (1 + testVariance / upper) ** 2);
}

/**
 * A 95% interval and a p-value that hold for all of `comparisons` together (Bonferroni). The
 * interval leaves out 0 exactly when p is below 0.05.
 */
export function infer(estimate: Estimate, comparisons = 1): Inference {
  const { value } = estimate;
  const error = Math.sqrt(estimate.seedVariance + estimate.testVariance);
  if (error === 0) return { low: value, high: value, p: value === 0 ? 1 : 0 };
  const level = SIGNIFICANCE / comparisons;
  const degrees = degreesOfFreedom(estimate, level);
  const margin = -jStat.studentt.inv(level / 2, degrees) * error;
  const p = 2 * jStat.studentt.cdf(-Math.abs(value) / error, degrees);
  return { low: value - margin, high: value + margin, p: Math.min(1, p * comparisons) };
}

/** Whether a system differs from a baseline by more than seeds and test sentences explain. */
export function compareSystems(system: System, baseline: System, comparisons = 1): Inference {
  if (Math.min(system.seeds, baseline.seeds) < 2) throw new RangeError("each system needs at least two seeds");
  return infer(estimateDifference(system, baseline), comparisons);
}

const MOST_SEEDS = 100;

/**
 * How many seeds each system would need for a verdict, if the difference and the spread of seeds stay as they are.
 * Nothing, if a hundred would not do: the test set is then too small to show so small a difference.
 */
export function seedsToSettle(system: System, baseline: System, comparisons = 1): number | undefined {
  const estimate = estimateDifference(system, baseline);
  const present = Math.min(system.seeds, baseline.seeds);
  function settles(seeds: number): boolean {
    const later = { seedVariance: (estimate.seedVariance * present) / seeds, seedDegrees: 2 * (seeds - 1) };
    return infer({ ...estimate, ...later }, comparisons).p < SIGNIFICANCE;
  }
  if (!settles(MOST_SEEDS)) return undefined;
  let seeds = present + 1;
  while (!settles(seeds)) seeds++;
  return seeds;
}
