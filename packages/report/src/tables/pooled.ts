import { scaleOf } from "@morphgrid/evaluation";
import { describeLabels, digitsOf, type PooledComparison } from "@morphgrid/results";
import { fixed, pValue, signed, type Table } from "./table.ts";

export function pooledTable(rows: readonly PooledComparison[], axis: string, metric: string): Table {
  const axes = Object.keys(rows[0]?.cell ?? {});
  const labels = [...new Set(rows.flatMap(({ deltas }) => Object.keys(deltas)))];
  const digits = digitsOf(metric);
  return {
    columns: [
      ...[...axes, "against"].map((title) => ({ title })),
      ...[...labels, "delta", "low", "high"].map((title) => ({ title, format: signed(digits) })),
      { title: "p", format: pValue },
      { title: "verdict" },
      { title: "tau", format: fixed(digits) },
      { title: "I²", format: fixed(2) },
    ],
    rows: rows.map(({ cell, baseline, deltas, delta, low, high, p, verdict, tau, i2 }) => [
      ...axes.map((own) => cell[own]),
      describeLabels(
        baseline,
        axes.filter((own) => baseline[own] !== cell[own]),
      ),
      ...labels.map((label) => deltas[label] ?? null),
      ...[delta, low, high, p, verdict, tau, i2],
    ]),
    notes: [
      ...rows.flatMap(({ cell, verdict, reason }) =>
        reason ? `${describeLabels(cell)} is ${verdict}: ${reason}.` : [],
      ),
      `Delta is the random-effects mean in ${scaleOf(metric).label} over ${axis}, and low to high its 95% confidence interval, corrected for all rows.`,
      "Tau is the deviation of the true difference from one label to another, and I² the share of their variance that is not noise.",
      ...(labels.length < 4
        ? ["So few labels say little of how much others would differ, which makes the interval wide."]
        : []),
    ],
  };
}
