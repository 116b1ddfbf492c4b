import { groupBy, plural } from "@morphgrid/common";
import { METRICS } from "@morphgrid/evaluation";
import type { ExperimentRecord } from "@morphgrid/store";
import type { Comparison } from "./comparison.ts";
import { STILL_IMPROVING, STILL_IMPROVING_NOTE } from "./results.ts";
import { fixed, pValue, signed, type Table } from "./table.ts";

/** A label such as `0.1` or `true` means nothing without its axis. */
export function describeLabels(labels: Record<string, string>, axes: readonly string[] = Object.keys(labels)): string {
  const describe = (axis: string): string =>
    /^([\d.e-]+|true|false|all)$/.test(labels[axis]) ? `${axis} ${labels[axis]}` : labels[axis];
  return axes.map(describe).join(", ");
}

export function caveats(row: Comparison): string[] {
  const belowCopy = row.mean !== null && row.copy !== null && row.mean <= row.copy;
  return [
    row.missing,
    row.stillImproving && STILL_IMPROVING,
    ...row.shortfalls,
    belowCopy && "no better than copying",
  ].filter((note) => typeof note === "string");
}

export function comparisonTable({ axes }: ExperimentRecord, rows: readonly Comparison[]): Table {
  const [{ metric, comparisons }] = rows;
  const family = comparisons > 1 ? `, corrected for ${plural(comparisons, "comparison")}` : "";
  const unclear = groupBy(
    rows.filter((row) => row.reason),
    (row) => row.reason,
  );
  return {
    columns: [
      ...axes.map((title) => ({ title })),
      { title: "seeds", format: String },
      { title: METRICS[metric].label, format: fixed(2) },
      { title: "copy", format: fixed(2) },
      { title: "delta", format: signed },
      { title: "low", format: signed },
      { title: "high", format: signed },
      { title: "p", format: pValue },
      { title: "verdict" },
      { title: "notes" },
    ],
    rows: rows.map((row) => [
      ...axes.map((axis) => row.cell[axis]),
      row.seeds,
      row.mean,
      row.copy,
      row.verdict === "baseline" ? null : row.delta,
      row.low,
      row.high,
      row.p,
      row.verdict,
      caveats(row).join("; "),
    ]),
    notes: [
      ...[...unclear].map(([reason, cells]) => {
        const which =
          cells.length > 4 ? plural(cells.length, "cell") : cells.map((row) => describeLabels(row.cell)).join("; ");
        return `Unclear (${which}): ${reason}.`;
      }),
      `Copy is the score of copying the source. Low to high is the 95% interval of delta over seeds and test sentences${family}.`,
      ...(rows.some((row) => row.stillImproving) ? [STILL_IMPROVING_NOTE] : []),
    ],
  };
}

/** One sentence for each comparison. */
export function verdictSentences(rows: readonly Comparison[]): string[] {
  return rows
    .filter((row) => row.verdict !== "baseline")
    .map((row) => {
      const [cell, baseline] = [describeLabels(row.cell), describeLabels(row.baseline)];
      if (row.verdict === "unclear") return `${cell} against ${baseline} is unclear: ${row.reason}.`;
      return `${cell} is ${row.verdict} than ${baseline}, by ${Math.abs(row.delta ?? 0).toFixed(1)} ${METRICS[row.metric].label}.`;
    });
}
