import {
  chiSquareQuantile,
  MAX_DEGREES,
  normalLimit,
  normalP,
  SMALLEST_P,
  studentLimit,
  studentP,
} from "./distributions.ts";
import { type Family, familyError, levelIn, separateComparisons } from "./family.ts";
import { crossingChance, heightAt, informationAt, lastLimitFor } from "./looks.ts";
import { type Duel, type Estimate, estimateDifference, isTestable, withSeeds } from "./variance.ts";

export const SIGNIFICANCE = 0.05;

/** How often a difference is looked at, and which look this is. */
interface Sequence {
  information: number[];
  now: number;
}

const ONE_LOOK: Sequence = { information: [1], now: 1 };

/** An estimate, with all that decides how far from 0 it must lie. */
export interface Test {
  estimate: Estimate;
  family: Family;
  sequence?: Sequence;
}

export interface Inference {
  low: number;
  high: number;
  /** Against a true value of 0. */
  p: number;
}

export function errorOf({ seedVariance, testVariance }: Estimate): number {
  return Math.sqrt(seedVariance + testVariance);
}

/**
 * Satterthwaite's degrees of freedom, but from an upper bound on the seed variance. With the estimate itself, seeds
 * that agree by luck would shrink the error and raise the degrees at once. The bound's level was set by simulation.
 */
function degreesOf({ estimate, family }: Test): number {
  const { seedVariance, seedDegrees, testVariance, testDegrees } = estimate;
  const confidence = 0.15 * Math.sqrt(levelIn(family, SIGNIFICANCE) / SIGNIFICANCE);
  const upper = (seedVariance * seedDegrees) / chiSquareQuantile(confidence, seedDegrees);
  const [seeds, test] = [upper / (upper + testVariance), testVariance / (seedVariance + testVariance)];
  return Math.min(MAX_DEGREES, 1 / (seeds ** 2 / seedDegrees + test ** 2 / testDegrees));
}

/** Half the width of the interval that misses with chance `alpha`, in any comparison of the family and at any look. */
export function halfWidth(test: Test, alpha = SIGNIFICANCE): number {
  const { estimate, family, sequence: { information, now } = ONE_LOOK } = test;
  const level = normalP(lastLimitFor(levelIn(family, alpha), information) * heightAt(now));
  return errorOf(estimate) && errorOf(estimate) * studentLimit(Math.max(SMALLEST_P, level), degreesOf(test));
}

/** A 95% confidence interval and a p-value. The interval leaves out 0 exactly when p is below 0.05. */
export function infer(test: Test): Inference {
  const { estimate, family, sequence: { information, now } = ONE_LOOK } = test;
  const { value } = estimate;
  if (errorOf(estimate) === 0) return { low: value, high: value, p: value === 0 ? 1 : 0 };
  const z = normalLimit(studentP(value / errorOf(estimate), degreesOf(test)));
  const p = familyError(normalLimit(crossingChance(z / heightAt(now), information)), family);
  const width = halfWidth(test);
  return { low: value - width, high: value + width, p };
}

/** Equivalence is by two one-sided tests: the 90% interval lies within the margin. A difference that is shown comes first. */
export function conclude(test: Test, margin?: number): "different" | "equivalent" | "open" {
  const size = Math.abs(test.estimate.value);
  if (size > halfWidth(test)) return "different";
  return margin !== undefined && size + halfWidth(test, 2 * SIGNIFICANCE) < margin ? "equivalent" : "open";
}

export function testOf(estimate: Estimate, comparisons = 1): Test {
  return { estimate, family: separateComparisons(comparisons) };
}

/** The numbers of seeds at which a comparison is looked at, and the number that it has. */
export function looksAt(duel: Duel): { looks: number[]; seeds: number } {
  const looks = [...new Set(duel.flatMap((system) => system.looks ?? []))].sort((a, b) => a - b);
  const growing = duel.filter((system) => system.looks && system.seeds < Math.max(...system.looks));
  return { looks, seeds: Math.min(...growing.map(({ seeds }) => seeds), ...looks.slice(-1)) };
}

/** Both systems with all the seeds that they may get. */
export function atLastLook([system, baseline]: Duel): Duel {
  return [withSeeds(system, system.looks?.at(-1) ?? 0), withSeeds(baseline, baseline.looks?.at(-1) ?? 0)];
}

/** Whether a system differs from its baseline by more than seeds and the test set explain. */
export function testDuel(duel: Duel, family = separateComparisons(1)): Test {
  if (!duel.every(isTestable)) throw new RangeError("each system needs at least two seeds");
  const estimate = estimateDifference(duel);
  const { looks, seeds } = looksAt(duel);
  if (looks.length < 2) return { estimate, family };
  const last = estimateDifference(atLastLook(duel));
  const information = informationAt(looks, last.testVariance / errorOf(last) ** 2 || 0);
  return {
    estimate,
    family,
    sequence: {
      information,
      now: information[
        Math.max(
          0,
          looks.findLastIndex((look) => look <= seeds),
        )
      ],
    },
  };
}
