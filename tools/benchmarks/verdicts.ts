// Prints the error rates and the power of verdicts, as the tables in docs/statistics.md.
import type { Random } from "@morphgrid/common";
import { simulateTuning } from "../simulate-tuning.ts";
import { normal, type Scenario, simulate } from "../simulation.ts";

const EXPERIMENTS = 4000;
const OPEN = { min: 3, max: 8 };
const CONDITIONS: Partial<Scenario>[] = [
  {},
  { noisy: 0 },
  { noisy: 1 },
  { noisy: 0, testDeviation: 0.7 },
  { testDeviation: 0.7, interaction: 0.4 },
  { testDeviation: 1, documents: "named" },
  { testDeviation: 3, documents: "named" },
];

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const row = (...values: unknown[]): void => console.log(`| ${values.join(" | ")} |`);

console.log("The worst condition's false winners and false equivalences, for 2, 5 and 15 cells");
for (const seeds of [2, 3, 5, OPEN]) {
  const rates = [2, 5, 15].map((cells) => {
    const worst = (gap: number, rate: "falseWinner" | "falseEquivalent"): number =>
      Math.max(
        ...CONDITIONS.map(
          (own) => simulate({ gaps: Array(cells - 1).fill(gap), margin: gap || 2.7, seeds, ...own }, EXPERIMENTS)[rate],
        ),
      );
    return `${percent(worst(0, "falseWinner"))}, ${percent(Math.max(worst(2.7, "falseEquivalent"), worst(6, "falseEquivalent")))}`;
  });
  row(seeds === OPEN ? "3 to 8" : seeds, ...rates);
}
const ignored = simulate({ gaps: [0], seeds: 3, testDeviation: 3, documents: "ignored" }, EXPERIMENTS);
console.log(`With documents that are not named: ${percent(ignored.falseWinner)} false winners`);

// The shipped studies have a seed deviation of about 0.4 points, so this is a margin of 1 and gaps of about ±1.5.
const STUDY = { testDeviation: 0.35, interaction: 0.35, margin: 2.5 };
const GAPS: Record<string, Scenario["gaps"]> = {
  "Five cells, with gaps as in the studies": (random: Random) => Array.from({ length: 4 }, () => 3.75 * normal(random)),
  "Two cells, 2 deviations apart": [2],
  "Two cells, 3 deviations apart": [3],
  "Two equal cells": [0],
};
console.log("Right verdicts, true differences found, and seeds a cell: with 3 seeds, 8, 3 to 8, and 3 to 12");
for (const [name, gaps] of Object.entries(GAPS)) {
  const rates = [3, 8, OPEN, { min: 3, max: 12 }].map((seeds) => simulate({ ...STUDY, gaps, seeds }, EXPERIMENTS));
  row(name, ...rates.map(({ settled, power, seeds }) => `${percent(settled)}, ${percent(power)}, ${seeds.toFixed(1)}`));
}

const { cost, regret } = simulateTuning(EXPERIMENTS);
console.log(`Tuning over 8 values costs ${percent(cost)} of 8 full runs, and loses ${regret.toFixed(2)} points`);
