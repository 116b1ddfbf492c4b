import { canonicalJson } from "@morphgrid/common";
import { scoreStep, seedsWanted, studyOn } from "@morphgrid/results";
import type { Archive, ExperimentRecord, RunRecord } from "@morphgrid/store";
import type { Cell } from "../config/load.ts";
import type { Planner } from "../steps/planner.ts";

export const SEEDS = "which cells need more seeds";

export interface SeededCell {
  cell: Cell;
  runs: RunRecord[];
  planRun(seed: number): RunRecord;
}

/**
 * Adds runs to the cells, look after look, for as far as their scores are in. Each look sees only the runs before it,
 * however many the store has, so the same scores always lead to the same seeds.
 */
export function addSeeds(
  planner: Planner,
  cells: readonly SeededCell[],
  outline: Omit<ExperimentRecord, "runs">,
  finished: Pick<Archive, "manifest" | "text">,
): void {
  const byLabels = new Map(cells.map((own) => [canonicalJson(own.cell.labels), own]));
  while (cells.some(({ cell, runs }) => runs.length < (cell.settings.seeds?.max ?? 0))) {
    const runs = cells.flatMap((own) => own.runs);
    const scores = runs.map((run) => scoreStep(run, outline.metric));
    if (!planner.consult(SEEDS, scores)) return;
    const archive: Archive = {
      ...finished,
      record: { ...outline, runs },
      failure: () => undefined,
      state: () => ({ status: "done" }),
    };
    const wanted = seedsWanted(studyOn(archive, "test"));
    if (wanted.length === 0) return;
    for (const { labels, seeds } of wanted) {
      const own = byLabels.get(canonicalJson(labels)) as SeededCell;
      while (own.runs.length < seeds) own.runs.push(own.planRun(own.runs[0].seed + own.runs.length));
    }
  }
}
