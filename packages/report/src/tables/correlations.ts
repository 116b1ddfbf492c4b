import { plural } from "@morphgrid/common";
import { scaleOf } from "@morphgrid/evaluation";
import type { correlateMetrics } from "@morphgrid/results";
import { fixed, type Table } from "./table.ts";

export function correlationTable({ runs, correlations }: ReturnType<typeof correlateMetrics>): Table {
  return {
    columns: [
      { title: "metric" },
      { title: "with" },
      ...["Pearson, runs", "Spearman, runs", "Pearson, sentences"].map((title) => ({ title, format: fixed(3) })),
    ],
    rows: correlations.map((row) => [
      scaleOf(row.first).label,
      scaleOf(row.second).label,
      row.pearson,
      row.spearman,
      row.sentences,
    ]),
    notes: [`Over ${plural(runs, "run")}. Runs on different corpora make any two metrics agree more.`],
  };
}
