import { canonicalJson, groupBy, plural } from "@morphgrid/common";
import {
  analyseRun,
  analyseSystem,
  compareSystems,
  estimateMean,
  infer,
  METRICS,
  type MetricName,
  SIGNIFICANCE,
  type System,
} from "@morphgrid/evaluation";
import type { RunRecord } from "@morphgrid/store";
import { type RunResult, readResult, type Study } from "./results.ts";

type Labels = Record<string, string>;

export interface Comparison {
  cell: Labels;
  metric: MetricName;
  /** Finished runs. */
  seeds: number;
  mean: number | null;
  /** The difference from the baseline, with its interval and p-value, corrected for `comparisons`. */
  delta: number | null;
  low: number | null;
  high: number | null;
  p: number | null;
  verdict: "baseline" | "better" | "worse" | "unclear";
  /** Why the verdict is unclear. */
  reason: string | null;
  baseline: Labels;
  comparisons: number;
  /** The 95% interval of `mean` itself. */
  meanLow: number | null;
  meanHigh: number | null;
  scores: number[];
  /** The score of copying the source. */
  copy: number | null;
  /** Such as "1 of 3 runs failed". */
  missing: string | null;
  stillImproving: boolean;
  shortfalls: string[];
}

interface CellResults {
  labels: Labels;
  results: RunResult[];
  system?: System;
  /** Equal for cells that were scored alike, against the same references. */
  yardstick?: string;
  copy: number | null;
  missing: string | null;
}

function describeMissing(results: readonly RunResult[]): string | null {
  const failed = results.filter(({ status }) => status === "failed").length;
  const unfinished = results.filter(({ status }) => status !== "done").length - failed;
  const of = `of ${plural(results.length, "run")}`;
  return (
    [failed && `${failed} ${of} failed`, unfinished && `${unfinished} ${of} unfinished`].filter(Boolean).join(", ") ||
    null
  );
}

function readCell(study: Study, runs: readonly RunRecord[], metric: MetricName): CellResults {
  const { database, testSet } = study;
  const results = runs.map((run) => readResult(study, run));
  const finished = runs.filter((_, i) => results[i][metric] !== null);
  const copy = database.scores(runs[0].steps.copy, testSet).find((score) => score.metric === metric)?.value ?? null;
  const cell = { labels: runs[0].cell, results, copy, missing: describeMissing(results) };
  if (finished.length === 0) return cell;
  const scored = finished.map((run) =>
    analyseRun(METRICS[metric], database.sentenceCounts(run.steps.score, testSet, metric)),
  );
  const references = database.step(finished[0].steps.score)?.facts.references as Labels;
  const signature = results[runs.indexOf(finished[0])].signatures[metric].replace(/\|version:.*/, "");
  return { ...cell, system: analyseSystem(scored), yardstick: `${references[testSet]} ${signature}` };
}

type Judgement = Pick<Comparison, "delta" | "low" | "high" | "p" | "verdict" | "reason">;

function judge(cell: CellResults, baseline: CellResults | undefined, comparisons: number): Judgement {
  const unclear = (reason: string, delta: number | null = null): Judgement => ({
    delta,
    low: null,
    high: null,
    p: null,
    verdict: "unclear",
    reason,
  });
  if (cell === baseline)
    return { delta: cell.system ? 0 : null, low: null, high: null, p: null, verdict: "baseline", reason: null };
  if (!baseline) return unclear("its baseline cell is excluded");
  if (!cell.system) return unclear("no run has finished");
  if (!baseline.system) return unclear("no run of the baseline has finished");
  if (cell.yardstick !== baseline.yardstick) return unclear("it has another test set or tokeniser than the baseline");
  const delta = cell.system.mean - baseline.system.mean;
  // The runs that are missing may well be the bad ones.
  if (cell.missing || baseline.missing)
    return unclear(`runs of ${cell.missing ? "this cell" : "the baseline"} are missing`, delta);
  if (Math.min(cell.system.seeds, baseline.system.seeds) < 2) {
    return unclear("one seed cannot show how much runs vary; use two or more", delta);
  }
  const inference = compareSystems(cell.system, baseline.system, comparisons);
  if (inference.p < SIGNIFICANCE) return { delta, ...inference, verdict: delta > 0 ? "better" : "worse", reason: null };
  return { delta, ...inference, verdict: "unclear", reason: "within the noise of seeds and test set" };
}

/** Each cell against its baseline. All of an experiment's comparisons count as one family. */
export function compareCells(study: Study, metric: MetricName): Comparison[] {
  const groups = groupBy(study.record.runs, (run) => canonicalJson(run.cell));
  const cells = new Map([...groups].map(([id, runs]) => [id, readCell(study, runs, metric)]));
  const baselineLabels = (cell: CellResults): Labels => ({ ...cell.labels, ...study.record.baseline });
  const baselineOf = (cell: CellResults): CellResults | undefined => cells.get(canonicalJson(baselineLabels(cell)));
  const comparisons = [...cells.values()].filter((cell) => (baselineOf(cell) ?? cell) !== cell).length;
  return [...cells.values()].map((cell) => {
    const { system, results } = cell;
    const interval = system && system.seeds > 1 ? infer(estimateMean(system)) : undefined;
    return {
      cell: cell.labels,
      metric,
      seeds: system?.seeds ?? 0,
      mean: system?.mean ?? null,
      ...judge(cell, baselineOf(cell), comparisons),
      baseline: baselineLabels(cell),
      comparisons,
      meanLow: interval?.low ?? null,
      meanHigh: interval?.high ?? null,
      scores: results.flatMap((result) => result[metric] ?? []),
      copy: cell.copy,
      missing: cell.missing,
      stillImproving: results.some((result) => result.stillImproving),
      shortfalls: [...new Set(results.flatMap((result) => result.shortfalls))],
    };
  });
}
