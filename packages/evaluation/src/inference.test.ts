import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { python } from "../../../tests/support/python.ts";
import { shareOfVerdicts } from "../../../tools/simulation.ts";
import { compareSystems, infer, seedsToSettle } from "./inference.ts";
import { analyseRun, analyseSystem } from "./variance.ts";

const average = { score: (totals: ArrayLike<number>) => totals[0] / totals[1] };
const system = (runs: number[][]) =>
  analyseSystem(
    runs.map((scores) =>
      analyseRun(
        average,
        scores.map((score) => [score, 1]),
      ),
    ),
  );

describe.each([0, 0.5, 1])("with a test-set deviation of %f seed deviations", (testDeviation) => {
  test.each([2, 3, 5])("equal systems with %i seeds get a winner at most 6% of the time", (seeds) => {
    const share = shareOfVerdicts({ seeds, testDeviation });
    expect(share).toBeLessThanOrEqual(0.06);
    expect(share).toBeGreaterThan(0.03);
  });

  test("3 seeds find a gap of four seed deviations at least 80% of the time", () => {
    expect(shareOfVerdicts({ seeds: 3, testDeviation, gap: 4 })).toBeGreaterThanOrEqual(0.8);
  });
});

test("with seed noise alone it is Student's test, and with sentence noise alone the paired test", () => {
  const [a, b] = [
    [20.1, 21.3, 20.6],
    [22.0, 21.1, 22.9],
  ];
  const x = Array.from({ length: 3000 }, (_, i) => Math.sin(i));
  const y = x.map((value, i) => value + Math.cos(3 * i) + 0.02);
  const [seeds, sentences] = python(
    `
from scipy import stats
tests = stats.ttest_ind(data["b"], data["a"]), stats.ttest_rel(data["y"], data["x"])
result = [dict(p=t.pvalue, low=t.confidence_interval().low, high=t.confidence_interval().high) for t in tests]`,
    { a, b, x, y },
  );
  const flat = (scores: number[]) => system(scores.map((score) => [score, score]));
  for (const key of ["p", "low", "high"] as const) {
    expect(compareSystems(flat(b), flat(a))[key]).toBeCloseTo(seeds[key], 6);
    expect(compareSystems(system([y, y]), system([x, x]))[key]).toBeCloseTo(sentences[key], 3);
  }
});

test("the interval leaves out 0 exactly when p is below 0.05, and more comparisons widen it", () => {
  const size = fc.integer({ min: 0, max: 300 }).map((value) => value / 100);
  const estimates = fc.record({
    value: size.map((x) => 3 * x),
    seedVariance: size,
    testVariance: size,
    seedDegrees: fc.integer({ min: 1, max: 20 }),
  });
  fc.assert(
    fc.property(estimates, fc.integer({ min: 1, max: 1000 }), (estimate, comparisons) => {
      const { low, p } = infer(estimate, comparisons);
      expect(low > 0).toBe(p < 0.05);
      expect(infer(estimate, comparisons + 1).low).toBeLessThanOrEqual(low);
    }),
  );
});

test("the seeds that would settle a result do settle one like it, and a smaller gap needs more", () => {
  const system = (scores: number[]) =>
    analyseSystem(scores.map((score) => ({ score, influences: Float64Array.of(0.1, -0.1) })));
  /** Scores around a mean with a sample deviation of exactly 1. */
  const seeds = (count: number, centre: number) =>
    system(Array.from({ length: count }, (_, i) => centre + (i < 2 ? (2 * i - 1) * Math.sqrt((count - 1) / 2) : 0)));
  const needed = seedsToSettle(seeds(3, 1), seeds(3, 0)) as number;
  // Two samples of 9 with a gap of one deviation give t = 2.12, against a critical value of 2.12.
  expect(needed).toBe(9);
  expect(compareSystems(seeds(needed, 1), seeds(needed, 0)).p).toBeLessThan(0.05);
  expect(compareSystems(seeds(needed - 1, 1), seeds(needed - 1, 0)).p).toBeGreaterThan(0.05);
  expect(seedsToSettle(seeds(3, 0.5), seeds(3, 0))).toBeGreaterThan(25);
  expect(seedsToSettle(seeds(3, 0.1), seeds(3, 0))).toBeUndefined();
});
