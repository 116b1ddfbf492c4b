// Splits the seeds of one cell at random into two false strategies, and prints how often either is called a winner.
// Usage: splits.ts EXPORT
import { seededRandom, shuffle } from "@morphgrid/common";

import { compareCells, studyOn } from "@morphgrid/results";

import { exportArchive } from "@morphgrid/store";

const SPLITS = 1000;

const study = studyOn(exportArchive(process.argv[2]), "test");
const random = seededRandom(1);

for (const seeds of [2, 3, 6]) {
  const verdicts = Array.from({ length: SPLITS }, () => {
    const runs = shuffle([...study.record.runs], random)
      .slice(0, 2 * seeds)
      .map((run, i) => ({ ...run, cell: { half: i < seeds ? "a" : "b" } }));
    const record = { ...study.record, axes: ["half"], baseline: { half: "a" }, runs };
    return compareCells({ ...study, record }, record.metric)[1];
  });
  const share = (count: number): string => `${((100 * count) / SPLITS).toFixed(1)}%`;
  const winners = verdicts.filter(({ p }) => p !== null && p < 0.05).length;
  const equal = verdicts.filter(({ verdict }) => verdict === "equivalent").length;
  console.log(`${seeds} seeds each: ${share(winners)} winners, ${share(equal)} equivalent`);
}
