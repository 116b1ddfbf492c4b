import { plural } from "@morphgrid/common";
import {
  COLLAPSED,
  isScoredBy,
  metricsOf,
  narrowToMetric,
  type RunResult,
  type Study,
  scoreOf,
  scoreStep,
} from "@morphgrid/results";
import { kindOf } from "@morphgrid/store";
import { STILL_IMPROVING, STILL_IMPROVING_NOTE } from "./runs.ts";
import type { Table } from "./table.ts";

/** What the report lacks, in sentences. */
export function describeGaps(study: Study, results: readonly RunResult[], emptyFigures: readonly string[]): string[] {
  const { record, manifest } = study;
  const count = (status: string): number => results.filter((result) => result.status === status).length;
  const [done, failed, total] = [count("done"), count("failed"), plural(results.length, "run")];
  const unfinished = results.length - done - failed;
  const unanalysed = record.runs.filter(
    (run) => isScoredBy(run, "bleu") && manifest(run.steps.score) && !manifest(run.steps.analyse),
  ).length;
  const unscored = metricsOf(record).filter((metric) =>
    narrowToMetric(record, metric).runs.some(
      (run) => manifest(run.steps.score) && !scoreOf(study, scoreStep(run, metric), metric),
    ),
  );
  return [
    ...(record.open ?? []).map(({ question }) => `Still open: ${question}.`),
    failed > 0 && `${failed} of ${total} failed.`,
    unfinished > 0 && `${unfinished} of ${total} ${unfinished === 1 ? "has" : "have"} not finished.`,
    unanalysed > 0 &&
      `There is no analysis yet of ${plural(unanalysed, "finished run")}. Running the experiment again adds it, without retraining.`,
    unscored.length > 0 && `Some finished runs have no score by ${unscored.join(", ")}.`,
    emptyFigures.length > 0 && `There is nothing to draw yet for these figures: ${emptyFigures.join(", ")}.`,
  ].filter((sentence) => sentence !== false);
}

/** The runs that failed, have not finished or had not converged. */
export function troubleTable({ record, failure, manifest }: Study, results: readonly RunResult[]): Table {
  const troubled = results.flatMap((result, i) => {
    const later = [...new Set(Object.values(record.runs[i].steps))].flatMap((key) =>
      !manifest(key) && failure(key) ? `${kindOf(key)} failed: ${failure(key)}` : [],
    );
    const notes =
      result.status === "done"
        ? [
            result.stillImproving ? STILL_IMPROVING : [],
            result.shortfalls.filter((note) => note === COLLAPSED),
            later,
          ].flat()
        : [result.detail ?? "not started"];
    return notes.length > 0 ? { result, note: notes.join("; ") } : [];
  });
  return {
    columns: [{ title: "run" }, { title: "status" }, { title: "why it is listed" }],
    rows: troubled.map(({ result, note }) => [result.run, result.status, note]),
    cells: troubled.map(({ result }) => result.cell),
    notes: results.some((result) => result.stillImproving) ? [STILL_IMPROVING_NOTE] : [],
  };
}
