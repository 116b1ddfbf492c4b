import { scaleOf } from "@morphgrid/evaluation";
import { digitsOf, metricsOf, type RunResult } from "@morphgrid/results";
import type { ExperimentRecord } from "@morphgrid/store";
import { fixed, type Table, whole } from "./table.ts";

export const STILL_IMPROVING = "still improving";
export const STILL_IMPROVING_NOTE =
  "Still improving: training ended before convergence, so more of it may change the ranking. Without training.maxEpochs, runs go on until they converge.";

export const EFFORT_COLUMNS = [
  { title: "parameters", format: whole },
  { title: "best epoch", format: fixed(1) },
];

const TAG_MEASURES = [
  ["wordLoss", "dev word loss"],
  ["tagLoss", "dev tag loss"],
  ["tagAccuracy", "dev tag accuracy"],
] as const;

const UNKNOWN_RATES = [
  ["unknownRate", "unknown %"],
  ["unknownOutputRate", "unknown output %"],
] as const;

export function resultsTable(record: ExperimentRecord, results: readonly RunResult[]): Table {
  const [{ axes }, metrics] = [record, metricsOf(record)];
  const signatures = results.flatMap((result) =>
    Object.entries(result.signatures).map(([metric, signature]) => `${scaleOf(metric).label}: ${signature}`),
  );
  const measures = results.some(({ tagLoss }) => tagLoss !== null) ? TAG_MEASURES : [];
  const rates = UNKNOWN_RATES.filter(([key]) =>
    results.some((result) => (key === "unknownRate" ? result[key] !== null : result[key])),
  );
  return {
    columns: [
      ...axes.map((title) => ({ title })),
      { title: "seed", format: String },
      { title: "status" },
      ...metrics.map((name) => ({ title: scaleOf(name).label, format: fixed(digitsOf(name)) })),
      ...rates.map(([, title]) => ({ title, format: fixed(2) })),
      ...measures.map(([, title]) => ({ title, format: fixed(3) })),
      { title: "notes" },
    ],
    rows: results.map((result) => [
      ...axes.map((axis) => result.cell[axis]),
      result.seed,
      result.status,
      ...metrics.map((name) => result[name] as number | null),
      ...[...rates, ...measures].map(([key]) => result[key]),
      [result.detail, result.stillImproving && STILL_IMPROVING, ...result.shortfalls].filter(Boolean).join("; "),
    ]),
    cells: results.map(({ cell }) => cell),
    notes: [...(results.some((result) => result.stillImproving) ? [STILL_IMPROVING_NOTE] : []), ...new Set(signatures)],
  };
}
