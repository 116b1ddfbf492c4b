import { canonicalJson, InputError, plural, sha256, suggest } from "@morphgrid/common";
import {
  analyseRun,
  analyseSystem,
  compareSystems,
  estimateMean,
  infer,
  SIGNIFICANCE,
  type System,
  scaleOf,
  seedsToSettle,
} from "@morphgrid/evaluation";
import type { ExperimentRecord } from "@morphgrid/store";
import { meanEffort, type RunResult, readResult } from "./runs.ts";
import {
  type Cell,
  cellsOf,
  countsOf,
  isScoredBy,
  type Labels,
  labelsOf,
  narrowToMetric,
  type Study,
  scoreOf,
  scoreStep,
} from "./study.ts";

export const WITHIN_NOISE = "within the noise of seeds and test set";

/** In the order in which a summary gives them. `ahead` and `behind` hold only at the budget that the runs had. */
export const VERDICTS = ["baseline", "better", "worse", "ahead", "behind", "unclear"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Judgement {
  /** The difference from the baseline, with its interval and p-value, corrected for the number of comparisons. */
  delta: number | null;
  low: number | null;
  high: number | null;
  p: number | null;
  verdict: Verdict;
  /** Why the verdict is unclear, or only ahead or behind. */
  reason: string | null;
  /** For a difference within the noise: the seeds to add to both cells for a verdict, if up to 100 would give one. */
  moreSeeds: number | null;
}

export function isProvisional({ verdict }: Judgement): boolean {
  return verdict === "ahead" || verdict === "behind";
}

export interface Comparison extends Judgement {
  cell: Labels;
  metric: string;
  lowerIsBetter: boolean;
  /** Equal for cells that were scored alike, against the same references. */
  yardstick: string | null;
  /** Finished runs. */
  seeds: number;
  mean: number | null;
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
  /** How the runs of this cell and of its baseline were trained. More than one may itself make a difference. */
  platforms: string[];
  /** Means over seeds. */
  parameters: number | null;
  bestEpoch: number | null;
}

export interface CellResults {
  labels: Labels;
  results: RunResult[];
  scores: number[];
  system?: System;
  lowerIsBetter: boolean;
  yardstick?: string;
  copy: number | null;
  missing: string | null;
}

function describeMissing(runs: number, scored: number, failed: number): string | null {
  const unfinished = runs - scored - failed;
  const of = `of ${plural(runs, "run")}`;
  return (
    [failed && `${failed} ${of} failed`, unfinished && `${unfinished} ${of} unfinished`].filter(Boolean).join(", ") ||
    null
  );
}

function readCell(study: Study, { labels, runs }: Cell, metric: string): CellResults {
  const results = runs.map((run) => readResult(study, run));
  const scored = runs.flatMap((run) => {
    const score = scoreOf(study, scoreStep(run, metric), metric);
    return score ? { run, value: score.value, signature: score.signature.replace(/\|version:.*/, "") } : [];
  });
  // Parts of a study that were run apart may have had other commands under one name. Those scores do not count.
  const finished = scored.filter(({ signature }) => signature === scored[0].signature);
  const failed = runs.filter((run, i) => {
    const step = scoreStep(run, metric);
    return results[i].status === "failed" || (!study.manifest(step) && study.failure(step));
  });
  const asked = runs.some((run) => isScoredBy(run, metric));
  const scale = scaleOf(metric, finished[0]?.signature);
  const cell = {
    labels,
    results,
    scores: finished.map(({ value }) => value),
    lowerIsBetter: scale.lowerIsBetter ?? false,
    copy: scoreOf(study, runs[0].steps.copy, metric)?.value ?? null,
    missing: asked ? describeMissing(runs.length, finished.length, failed.length) : `not scored by ${metric}`,
  };
  if (finished.length === 0) return cell;
  const system = analyseSystem(finished.map(({ run }) => analyseRun(scale, countsOf(study, run, metric))));
  const references = study.manifest(scoreStep(finished[0].run, metric))?.facts.references as Labels;
  return {
    ...cell,
    system,
    yardstick: sha256(`${references[study.testSet]} ${finished[0].signature}`).slice(0, 12),
  };
}

/** Every cell's results by one metric, by the canonical JSON of its labels. */
export function readCells(study: Study, metric: string): Map<string, CellResults> {
  return new Map(
    cellsOf(narrowToMetric(study.record, metric)).map((cell) => [
      canonicalJson(cell.labels),
      readCell(study, cell, metric),
    ]),
  );
}

function isStillImproving({ results }: CellResults): boolean {
  return results.some((result) => result.stillImproving);
}

/** For a difference beyond the noise. It may be one of learning speed alone, unless both cells have converged. */
function decide(cell: CellResults, baseline: CellResults, delta: number): Pick<Judgement, "verdict" | "reason"> {
  const leads = delta > 0 !== cell.lowerIsBetter;
  const [own, other] = [cell, baseline].map(isStillImproving);
  if (!own && !other) return { verdict: leads ? "better" : "worse", reason: null };
  const reason = own && other ? "neither has converged" : `${own ? "it" : "the baseline"} has not converged`;
  return { verdict: leads ? "ahead" : "behind", reason };
}

export function judge(cell: CellResults, baseline: CellResults | undefined, comparisons: number): Judgement {
  const open = {
    delta: null,
    low: null,
    high: null,
    p: null,
    verdict: "unclear",
    reason: null,
    moreSeeds: null,
  } as const;
  if (cell === baseline) return { ...open, delta: cell.system ? 0 : null, verdict: "baseline" };
  if (!baseline) return { ...open, reason: "its baseline cell is excluded, or has no such score" };
  if (!cell.system) return { ...open, reason: "no run has finished" };
  if (!baseline.system) return { ...open, reason: "no run of the baseline has finished" };
  if (cell.yardstick !== baseline.yardstick)
    return { ...open, reason: "it has another test set or tokeniser than the baseline" };
  const delta = cell.system.mean - baseline.system.mean;
  // The runs that are missing may well be the bad ones.
  if (cell.missing || baseline.missing)
    return { ...open, delta, reason: `runs of ${cell.missing ? "this cell" : "the baseline"} are missing` };
  const seeds = Math.min(cell.system.seeds, baseline.system.seeds);
  if (seeds < 2) return { ...open, delta, reason: "one seed cannot show how much runs vary; use two or more" };
  const inference = compareSystems(cell.system, baseline.system, comparisons);
  if (inference.p < SIGNIFICANCE) return { ...open, delta, ...inference, ...decide(cell, baseline, delta) };
  const needed = seedsToSettle(cell.system, baseline.system, comparisons);
  return {
    ...open,
    delta,
    ...inference,
    reason: WITHIN_NOISE,
    moreSeeds: needed === undefined ? null : needed - seeds,
  };
}

/** The baseline for comparing along one axis alone: the label given, the experiment's own, or the axis's first. */
export function baselineAlong(record: ExperimentRecord, axis: string, against?: string): Labels {
  if (!record.axes.includes(axis))
    throw new InputError(`${record.name} has no axis "${axis}". ${suggest(axis, record.axes)}`);
  const labels = labelsOf(record, axis);
  if (against !== undefined && !labels.includes(against))
    throw new InputError(`The axis "${axis}" has no "${against}". ${suggest(against, labels)}`);
  return { [axis]: against ?? record.baseline[axis] ?? labels[0] };
}

/** Each cell against the one with the baseline's labels and its own others. All these comparisons are one family. */
export function compareCells(study: Study, metric: string, baseline = study.record.baseline): Comparison[] {
  const cells = readCells(study, metric);
  const baselineLabels = (cell: CellResults): Labels => ({ ...cell.labels, ...baseline });
  const baselineOf = (cell: CellResults): CellResults | undefined => cells.get(canonicalJson(baselineLabels(cell)));
  const comparisons = [...cells.values()].filter((cell) => (baselineOf(cell) ?? cell) !== cell).length;
  return [...cells.values()].map((cell) => {
    const { system, results, scores, copy, missing, lowerIsBetter } = cell;
    const interval = system && system.seeds > 1 ? infer(estimateMean(system)) : undefined;
    return {
      cell: cell.labels,
      metric,
      lowerIsBetter,
      yardstick: cell.yardstick ?? null,
      seeds: system?.seeds ?? 0,
      mean: system?.mean ?? null,
      ...judge(cell, baselineOf(cell), comparisons),
      baseline: baselineLabels(cell),
      comparisons,
      meanLow: interval?.low ?? null,
      meanHigh: interval?.high ?? null,
      scores,
      copy,
      missing,
      stillImproving: isStillImproving(cell),
      shortfalls: [...new Set(results.flatMap((result) => result.shortfalls))],
      platforms: [...new Set([...results, ...(baselineOf(cell)?.results ?? [])].flatMap((run) => run.platform ?? []))],
      ...meanEffort(results),
    };
  });
}
