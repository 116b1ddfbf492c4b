/* Dunnett's correction: comparisons that share a baseline err together, and so count for less than so many separate ones. */
import { groupBy, sum } from "@morphgrid/common";
import { normalBelow, normalP, remembered, solveFalling } from "./distributions.ts";
import { type Duel, estimateDifference, squaredDistance } from "./variance.ts";

/** All the comparisons whose errors count together. */
export interface Family {
  /** How many groups there are of each size. The comparisons of a group share a baseline. */
  groups: [size: number, count: number][];
  /** Between two comparisons of a group. */
  correlation: number;
}

export function separateComparisons(count: number): Family {
  return { groups: [[1, Math.max(1, count)]], correlation: 0 };
}

/** The sum of the correlations between the errors of every two different comparisons with one baseline. */
function sumCorrelations(duels: readonly Duel[]): number {
  const [[, baseline]] = duels;
  const together = new Float64Array(baseline.influences.length);
  let [apart, weights, squaredWeights] = [0, 0, 0];
  for (const duel of duels) {
    const { seedVariance, testVariance } = estimateDifference(duel);
    const weight = seedVariance + testVariance > 0 ? 1 / Math.sqrt(seedVariance + testVariance) : 0;
    const { influences } = duel[0];
    for (let i = 0; i < together.length; i++) together[i] += weight * (influences[i] - baseline.influences[i]);
    apart += weight ** 2 * squaredDistance(influences, baseline.influences);
    weights += weight;
    squaredWeights += weight ** 2;
  }
  return (
    squaredDistance(together) - apart + (baseline.seedVariance - baseline.interaction) * (weights ** 2 - squaredWeights)
  );
}

/** `count` includes the comparisons that cannot be made yet. The correlation is rounded down, which errs on the safe side. */
export function familyOf(duels: readonly Duel[], count = duels.length): Family {
  const groups = [...groupBy(duels, ([, baseline]) => baseline).values()];
  const pairs = sum(groups.map(({ length }) => length * (length - 1)));
  const correlation = pairs > 0 ? sum(groups.map(sumCorrelations)) / pairs : 0;
  const sizes = [...groups.map(({ length }) => length), ...Array<number>(Math.max(1, count) - duels.length).fill(1)];
  return {
    groups: [...groupBy(sizes, (size) => size)].map(([size, { length }]) => [size, length]),
    correlation: Math.min(0.5, Math.max(0, Math.floor(10 * correlation) / 10)),
  };
}

const STEP = 0.25;
const COMMON_ERRORS = Array.from({ length: 65 }, (_, i) => (i - 32) * STEP);

/** The chance that any of the family's standard normal errors is beyond ±z. */
export function familyError(z: number, { groups, correlation }: Family): number {
  const [shared, own] = [Math.sqrt(correlation), Math.sqrt(1 - correlation)];
  const anyOf = (count: number, p: number): number => -Math.expm1(count * Math.log1p(-Math.min(1, p)));
  function inGroup(size: number): number {
    if (size === 1) return normalP(z);
    const terms = COMMON_ERRORS.map(
      (x) =>
        Math.exp(-(x ** 2) / 2) *
        anyOf(size, normalBelow((shared * x - z) / own) + normalBelow((-shared * x - z) / own)),
    );
    return Math.min(1, (sum(terms) * STEP) / Math.sqrt(2 * Math.PI));
  }
  return -Math.expm1(sum(groups.map(([size, count]) => count * Math.log1p(-inGroup(size)))));
}

/** The level at which to test each comparison, so that the family's chance of an error is `alpha`. */
export const levelIn = remembered((family: Family, alpha: number) =>
  normalP(solveFalling((z) => familyError(z, family), alpha, 0, 8)),
);
