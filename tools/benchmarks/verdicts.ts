// Prints the error rates and the power of `compare`, as the table in docs/statistics.md.
import { type Scenario, shareOfVerdicts } from "../simulation.ts";

const ROWS: [string, Omit<Scenario, "testDeviation">][] = [
  ["Equal systems, 2 seeds", { seeds: 2 }],
  ["Equal systems, 3 seeds", { seeds: 3 }],
  ["Equal systems, 5 seeds", { seeds: 5 }],
  ["Equal, 2 seeds, half the seed variance from single sentences", { seeds: 2, interaction: 0.5 }],
  ["Equal, 3 seeds, one system's seeds vary 3 times as much", { seeds: 3, imbalance: 3 }],
  ["Equal, 2 seeds, one system's seeds vary 3 times as much", { seeds: 2, imbalance: 3 }],
  ["Equal, 3 seeds, one of 5 comparisons (aim: 1%)", { seeds: 3, comparisons: 5 }],
  ["A gap of 4 seed deviations, 3 seeds", { seeds: 3, gap: 4 }],
];

for (const [name, scenario] of ROWS) {
  const shares = [0, 0.5, 1].map((testDeviation) => shareOfVerdicts({ ...scenario, testDeviation }));
  console.log(`| ${name} | ${shares.map((share) => `${(100 * share).toFixed(1)}%`).join(" | ")} |`);
}
