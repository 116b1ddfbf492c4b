import type { GenerationScores } from "@morphgrid/inflection";
import { cellsOf, type Labels, type Study } from "@morphgrid/results";
import { fixed, type Table, whole } from "./table.ts";

export type GenerationResult = { cell: Labels; set: string } & GenerationScores;

const COLUMNS = [
  ["stems", "stems", whole],
  ["unknown", "unknown", whole],
  ["unaligned", "unaligned", whole],
  ["coverage", "with several forms", fixed(1)],
  ["frequent", "commonest form", fixed(1)],
  ["accuracy", "model", fixed(1)],
  ["oracle", "oracle", fixed(1)],
  ["overall", "all stems", fixed(1)],
  ["tagAccuracy", "tags", fixed(1)],
] as const;

/** For each cell whose generator is trained. */
export function readGeneration({ record, manifest, testSet }: Study): GenerationResult[] {
  return cellsOf(record).flatMap(({ labels, runs }) => {
    const scores = manifest(runs[0].steps.assessment ?? runs[0].steps.generator)?.facts[testSet] as
      | GenerationScores
      | undefined;
    return scores ? { cell: labels, set: testSet, ...scores } : [];
  });
}

export function generationTable(axes: readonly string[], results: readonly GenerationResult[]): Table {
  return {
    columns: [...axes.map((title) => ({ title })), ...COLUMNS.map(([, title, format]) => ({ title, format }))],
    rows: results.map((result) => [
      ...axes.map((axis) => result.cell[axis]),
      ...COLUMNS.map(([key]) => result[key] ?? null),
    ]),
    cells: results.map(({ cell }) => cell),
    notes: [
      "The references' inflections are taken off and generated again. Unknown and unaligned stems stay as they are, and without a model all do.",
      "Commonest form, model and oracle are accuracies on the stems with several forms, in percent. The last two columns are on all stems.",
    ],
  };
}
