import { groupBy } from "@morphgrid/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { simulateTuning } from "../../../../tools/simulate-tuning.ts";
import { survivors } from "./race.ts";
import { sampleTrials } from "./sample.ts";

test("trials are distinct and within the budget, and give each value its share", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 4 }), (sizes) => {
      const rows = sampleTrials(sizes, 12);
      expect(new Set(rows.map(String)).size).toBe(rows.length);
      const all = sizes.reduce((a, b) => a * b);
      expect(rows.length).toBeGreaterThanOrEqual(all <= 12 ? all : 11);
      expect(rows.length).toBeLessThanOrEqual(12);
      for (const [i, size] of sizes.entries()) {
        const counts = [...groupBy(rows, (row) => row[i]).values()].map(({ length }) => length);
        expect([counts.length, Math.max(...counts) - Math.min(...counts) <= 2]).toEqual([size, true]);
      }
    }),
    { numRuns: 40 },
  );
});

const standing = (paused: boolean, scores: number[], losses = scores.map(() => 5)) => ({
  paused,
  curve: scores.map((devScore, i) => ({ update: 100 * 2 ** i, devScore, devLoss: losses[i] })),
});

test("a slow learner stays while its curve could overtake the leader, or has yet to take off", () => {
  const leader = standing(true, [28, 30]);
  const stays = (trial: ReturnType<typeof standing>) => survivors([leader, trial])[1];
  expect(
    [standing(true, [20, 24]), standing(true, [5, 5], [20, 15]), standing(true, [9]), standing(false, [29, 29.5])].map(
      stays,
    ),
  ).not.toContain(false);
  expect([standing(true, [24, 25]), standing(false, [27, 28]), standing(false, [])].map(stays)).not.toContain(true);
  expect(survivors([leader, standing(true, [20, 24]), standing(true, [20, 26])])).toEqual([true, false, true]);
});

test("over eight values, dropping halves the cost and loses next to nothing", () => {
  const { cost, regret } = simulateTuning(300);
  expect(cost).toBeLessThan(0.5);
  expect(regret).toBeLessThan(0.1);
});
