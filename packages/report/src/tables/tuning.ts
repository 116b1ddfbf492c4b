import { scaleOf } from "@morphgrid/evaluation";
import { describeLabels, digitsOf, type TrialResult } from "@morphgrid/results";
import type { ExperimentRecord } from "@morphgrid/store";
import { publicValue } from "@morphgrid/store";
import { fixed, onSet, type Table } from "./table.ts";

function show(value: unknown): string | null {
  return value === undefined
    ? null
    : typeof value === "object"
      ? JSON.stringify(publicValue(value))
      : String(publicValue(value));
}

export function trialsTable({ axes, metric }: ExperimentRecord, trials: readonly TrialResult[]): Table {
  const paths = [...new Set(trials.flatMap(({ values }) => Object.keys(values)))];
  return onSet(
    { testSet: "dev" },
    {
      columns: [
        ...[...axes, ...paths].map((title) => ({ title })),
        { title: "epochs", format: fixed(1) },
        { title: "validation score", format: fixed(2) },
        { title: scaleOf(metric).label, format: fixed(digitsOf(metric)) },
        { title: "status" },
        { title: "notes" },
      ],
      rows: trials.map(({ cell, values, status, epochs, validationScore, devScore, edges }) => [
        ...axes.map((axis) => cell[axis]),
        ...paths.map((path) => show(values[path])),
        epochs,
        validationScore,
        devScore === null ? null : { value: devScore, bold: status === "chosen", marks: "" },
        status,
        edges.length > 0 ? `at the edge of ${edges.join(" and ")}` : null,
      ]),
      cells: trials.map(({ cell }) => cell),
      notes: [
        "A trial is dropped once its validation scores, by greedy search, show that it will not catch up. The others are compared with the run's own decoding.",
        ...(trials.some(({ edges }) => edges.length > 0)
          ? ["Beyond an edge of the values tried there may be a better one."]
          : []),
      ],
    },
  );
}

/** What was chosen for each cell, in sentences. */
export function describeChoices(trials: readonly TrialResult[]): string[] {
  return trials.flatMap(({ cell, values, status, edges }) => {
    if (status !== "chosen") return [];
    const chosen = Object.entries(values).map(
      ([path, value]) => `${path} ${show(value)}${edges.includes(path) ? " (at the edge of its range)" : ""}`,
    );
    return `Tuned on dev${Object.keys(cell).length > 0 ? ` for ${describeLabels(cell)}` : ""}: ${chosen.join(", ")}.`;
  });
}
