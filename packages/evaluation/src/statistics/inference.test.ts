import fc from "fast-check";
import { expect, test } from "vitest";
import { python } from "../../../../tests/support/python.ts";
import { type Scenario, simulate } from "../../../../tools/simulation.ts";
import { familyError, familyOf, separateComparisons } from "./family.ts";
import { conclude, infer, testDuel, testOf } from "./inference.ts";
import { crossingChance, looksOf } from "./looks.ts";
import { poolDuels } from "./pooling.ts";
import { raiseSeeds, seedsToSettle } from "./seeds.ts";
import { shareVariance } from "./sharing.ts";
import { analyseRun, analyseSystem, type Duel } from "./variance.ts";

const average = { score: (totals: ArrayLike<number>) => totals[0] / totals[1] };
const given = (scores: number[], documents?: number[]) =>
  analyseSystem(
    [
      analyseRun(
        average,
        scores.map((score) => [score, 1]),
        documents,
      ),
    ],
    { fixed: true },
  );
const ofScores = (scores: number[], looks?: number[]) =>
  analyseSystem(
    scores.map((score) => ({ score, influences: new Float64Array(2), testDegrees: 999 })),
    { looks },
  );
/** Scores around a mean, with exactly this sample deviation. */
const seeds = (count: number, centre: number, deviation = 1, looks?: number[]) =>
  ofScores(
    Array.from(
      { length: count },
      (_, i) => centre + (i < 2 ? (2 * i - 1) * deviation * Math.sqrt((count - 1) / 2) : 0),
    ),
    looks,
  );
const ALONE = separateComparisons(1);
const OPEN = { min: 3, max: 8 };

// These are the conditions that come nearest to the limit. tools/benchmarks/verdicts.ts runs all.
test.each<[number, Omit<Scenario, "gaps">]>([
  [2, { seeds: 3, noisy: 1 }],
  [2, { seeds: OPEN, noisy: 1 }],
  [5, { seeds: 3, noisy: 0, testDeviation: 0.7 }],
  [5, { seeds: OPEN, testDeviation: 3, documents: "named" }],
  [15, { seeds: 3, noisy: 0 }],
])("with %i cells and %j, at most 6% of experiments have a false verdict", (cells, scenario) => {
  const experiments = cells > 5 ? 1500 : 3000;
  const { falseWinner } = simulate({ ...scenario, gaps: Array(cells - 1).fill(0) }, experiments);
  expect(falseWinner).toBeLessThanOrEqual(0.06);
  expect(falseWinner).toBeGreaterThan(0.03);
  const atMargin = simulate({ ...scenario, gaps: Array(cells - 1).fill(4), margin: 4 }, experiments / 3);
  expect(atMargin.falseEquivalent).toBeLessThanOrEqual(0.06);
});

test("documents that are not named give far too many winners", () => {
  expect(simulate({ gaps: [0], seeds: 3, testDeviation: 3, documents: "ignored" }, 500).falseWinner).toBeGreaterThan(
    0.15,
  );
});

test("3 seeds find a gap of four seed deviations, and open seeds find a gap of three with far fewer than 8", () => {
  expect(simulate({ gaps: [4], seeds: 3, testDeviation: 0.5 }, 500).power).toBeGreaterThan(0.8);
  const { power, seeds: used } = simulate({ gaps: [3], seeds: OPEN, testDeviation: 0.35 }, 500);
  expect([power > 0.97, used < 4.8]).toEqual([true, true]);
});

test("two fixed systems get the paired t-test, over sentences or over documents", () => {
  const x = Array.from({ length: 300 }, (_, i) => Math.sin(i));
  const y = x.map((value, i) => value + Math.cos(i * i) + 0.05);
  const expected = python(
    `
import numpy as np
from scipy import stats
x, y = np.array(data)
tests = stats.ttest_rel(y, x), stats.ttest_rel(y.reshape(10, 30).mean(1), x.reshape(10, 30).mean(1))
result = [dict(p=t.pvalue, low=t.confidence_interval().low, high=t.confidence_interval().high) for t in tests]`,
    [x, y],
  );
  for (const [i, documents] of [undefined, x.map((_, line) => Math.floor(line / 30))].entries()) {
    const ours = infer(testDuel([given(y, documents), given(x, documents)]));
    for (const key of ["p", "low", "high"] as const) expect(ours[key]).toBeCloseTo(expected[i][key], 5);
  }
});

test("Dunnett's correction is SciPy's, and the boundaries have Pocock's and O'Brien and Fleming's constants", () => {
  const expected = python(
    `
import numpy as np
from scipy import stats
result = 1 - stats.multivariate_normal(cov=0.5 + 0.5 * np.eye(4), seed=1).cdf([2.3] * 4, lower_limit=[-2.3] * 4)`,
    null,
  );
  const baseline = seeds(3, 0);
  const family = familyOf([1, 2, 3, 4].map((centre): Duel => [seeds(3, centre, 0.99), baseline]));
  expect(family).toEqual({ groups: [[4, 1]], correlation: 0.5 });
  expect(familyError(2.3, family)).toBeCloseTo(expected, 3);
  expect(
    familyOf(
      [1, 2].map((centre): Duel => [seeds(3, centre), given([0, 0])]),
      3,
    ).correlation,
  ).toBe(0);
  // Jennison and Turnbull's Tables 2.1 and 2.3, for five looks.
  const looks = [0.2, 0.4, 0.6, 0.8, 1];
  expect(crossingChance(2.413, looks, 0)).toBeCloseTo(0.05, 3);
  expect(crossingChance(2.04, looks, 0.5)).toBeCloseTo(0.05, 3);
});

test("the interval leaves out 0 exactly when p is below 0.05, and more comparisons or looks widen it", () => {
  const size = fc.integer({ min: 0, max: 300 }).map((value) => value / 100);
  const degrees = fc.integer({ min: 1, max: 20 });
  const estimates = fc.record({
    value: size.map((x) => 3 * x),
    seedVariance: size,
    testVariance: size,
    seedDegrees: degrees,
    testDegrees: degrees,
  });
  fc.assert(
    fc.property(
      estimates,
      fc.integer({ min: 1, max: 30 }),
      fc.constantFrom(0.4, 0.7, 1),
      (estimate, comparisons, now) => {
        const once = testOf(estimate, comparisons);
        const often = { ...once, sequence: { information: [0.4, 0.7, 1], now } };
        for (const { low, p } of [once, often].map(infer)) expect(low > 0).toBe(p < 0.05);
        for (const wider of [often, testOf(estimate, comparisons + 1)])
          expect(infer(wider).low).toBeLessThanOrEqual(infer(once).low);
      },
    ),
  );
});

test("a quiet cell borrows the others' variance, and an unstable one keeps its own", () => {
  const own = [0.1, 6, ...Array(40).fill(1)].map((deviation) => seeds(3, 0, deviation));
  const [quiet, unstable] = shareVariance(own);
  expect([3 * quiet.seedVariance > 1, quiet.seedDegrees > 5]).toEqual([true, true]);
  expect([3 * unstable.seedVariance > 32, unstable.seedDegrees < 2.3]).toEqual([true, true]);
});

test("equivalence needs the 90% interval within the margin, and gives way to a difference", () => {
  const estimate = { value: 0.3, seedVariance: 0, seedDegrees: 1, testVariance: 0.16, testDegrees: 10_000 };
  expect([0.95, 0.97, undefined].map((margin) => conclude(testOf(estimate), margin))).toEqual([
    "open",
    "equivalent",
    "open",
  ]);
  expect(conclude(testOf({ ...estimate, testVariance: 0.01 }), 1)).toBe("different");
});

test("seeds go only to open comparisons that can be settled, and to their baseline", () => {
  const looks = looksOf(OPEN);
  expect(looks).toEqual([3, 4, 5, 6, 8]);
  const [baseline, clear, open, hopeless] = [0, 30, 2, 0].map((centre) => seeds(3, centre, 1, looks));
  const raise = (...systems: (typeof baseline)[]) =>
    raiseSeeds(
      systems.map((system) => [system, baseline]),
      separateComparisons(3),
    );
  expect(raise(clear, open, hopeless)).toEqual(
    new Map([
      [open, 4],
      [baseline, 4],
    ]),
  );
  expect(raise(clear, hopeless).size).toBe(0);
});

test("the seeds that would settle a result do settle one like it, and a smaller gap needs more", () => {
  const more = (gap: number) => seedsToSettle([seeds(3, gap), seeds(3, 0)], ALONE);
  const needed = 3 + (more(1) as number);
  expect([needed, needed - 1].map((count) => conclude(testDuel([seeds(count, 1), seeds(count, 0)])))).toEqual([
    "different",
    "open",
  ]);
  expect(more(0.5)).toBeGreaterThan(25);
  expect(more(0.1)).toBeUndefined();
});

test("pooling is Paule and Mandel's, with Hartung and Knapp's interval", () => {
  const [deltas, deviations] = [
    [2.1, 0.4, 3.3, 1.2, -0.2],
    [0.5, 0.8, 1, 0.4, 0.6],
  ];
  const expected = python(
    `
import numpy as np
from scipy import optimize, stats
d, v = np.array(data[0]), np.array(data[1]) ** 2 / 3
mean = lambda t: np.average(d, weights=1 / (v + t))
t = optimize.brentq(lambda t: ((d - mean(t)) ** 2 / (v + t)).sum() - 4, 0, 99)
error = np.sqrt(np.average((d - mean(t)) ** 2, weights=1 / (v + t)) / 4)
result = [t ** 0.5, *stats.t.interval(0.95, 4, mean(t), error)]`,
    [deltas, deviations],
  );
  const { estimate, spread } = poolDuels(
    deltas.map((delta, i) => [seeds(3, delta, deviations[i]), given([0, 0])]),
    deltas,
  );
  const { low, high } = infer(testOf(estimate));
  for (const [i, value] of [spread, low, high].entries()) expect(value).toBeCloseTo(expected[i], 4);
});

test("pooling groups that share a test set gains nothing on its sentences", () => {
  const duel: Duel = [given([1, 5, 2, 7]), given([0, 0, 0, 0])];
  const [shared, apart] = [
    [1, 1, 1],
    [1, 2, 3],
  ].map((sets) => poolDuels([duel, duel, duel], sets).estimate.seedVariance);
  expect(shared).toBeCloseTo(3 * apart, 9);
});
