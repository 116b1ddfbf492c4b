import { canonicalJson, groupBy, plural, sha256 } from "@morphgrid/common";
import {
  analyseRun,
  analyseSystem,
  knownMetric,
  looksOf,
  type Scale,
  type ScoredRun,
  type System,
  scaleOf,
  shareVariance,
} from "@morphgrid/evaluation";
import { documentsFile, type ExperimentRecord, type Manifest, type RunRecord } from "@morphgrid/store";
import { type RunResult, readResult } from "./runs.ts";
import {
  type Cell,
  cellsOf,
  countsOf,
  isScoredBy,
  type Labels,
  narrowToMetric,
  type Study,
  scoreOf,
  scoreStep,
} from "./study.ts";

const DEFAULT_MARGIN = 1;

export interface CellResults {
  labels: Labels;
  results: RunResult[];
  scores: number[];
  system?: System;
  lowerIsBetter: boolean;
  yardstick?: string;
  /** How many of them the test set has, if it is resampled by those. */
  documents?: number;
  copy: number | null;
  missing: string | null;
}

/** The largest difference that counts as none. A command's scale is unknown, so there it has no default. */
export function marginOf({ metric: own, runs }: ExperimentRecord, metric: string): number | undefined {
  const { margin } = (runs[0]?.settings?.scoring ?? {}) as { margin?: number };
  if (!knownMetric(metric)) return metric === own ? margin : undefined;
  return (knownMetric(own) ? margin : undefined) ?? DEFAULT_MARGIN;
}

function describeMissing(runs: number, scored: number, failed: number): string | null {
  const unfinished = runs - scored - failed;
  const of = `of ${plural(runs, "run")}`;
  return (
    [failed && `${failed} ${of} failed`, unfinished && `${unfinished} ${of} unfinished`].filter(Boolean).join(", ") ||
    null
  );
}

/** A plan with open seeds reads the same runs in round after round. */
const analysed = new WeakMap<Manifest, Record<string, ScoredRun>>();

function scoredRun(study: Study, run: RunRecord, metric: string, scale: Scale): ScoredRun {
  const step = scoreStep(run, metric);
  const manifest = study.manifest(step) as Manifest;
  const known = analysed.get(manifest) ?? {};
  const key = `${study.testSet} ${metric}`;
  known[key] ??= analyseRun(
    scale,
    countsOf(study, run, metric),
    study.text(step, documentsFile(study.testSet))?.split("\n"),
  );
  analysed.set(manifest, known);
  return known[key];
}

function readCell(study: Study, { labels, runs }: Cell, metric: string): CellResults {
  const { testSet, manifest } = study;
  const results = runs.map((run) => readResult(study, run));
  const scored = runs.flatMap((run) => {
    const step = scoreStep(run, metric);
    const score = scoreOf(study, step, metric);
    if (!score) return [];
    const { facts, files } = manifest(step) as Manifest;
    const documents = files?.[documentsFile(testSet)];
    const signature = score.signature.replace(/\|version:.*/, "");
    const yardstick = sha256(
      [(facts.references as Labels)[testSet], signature, documents ?? []].flat().join(" "),
    ).slice(0, 12);
    return { run, value: score.value, signature, yardstick, documents };
  });
  // Parts of a study that were run apart may have had other commands or sets under one name. Those scores do not count.
  const finished = scored.filter(({ yardstick }) => yardstick === scored[0].yardstick);
  const failed = runs.filter((run, i) => {
    const step = scoreStep(run, metric);
    return results[i].status === "failed" || (!manifest(step) && study.failure(step));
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
  const [{ fixed, settings }] = runs;
  const range = settings?.seeds as { min: number; max: number } | undefined;
  const system = analyseSystem(
    finished.map(({ run }) => scoredRun(study, run, metric, scale)),
    { fixed, looks: range && looksOf(range) },
  );
  const units = system.influences.length;
  const inDocuments = finished[0].documents && units < countsOf(study, finished[0].run, metric).length;
  return { ...cell, system, yardstick: finished[0].yardstick, documents: inDocuments ? units : undefined };
}

/** Every cell's results by one metric, by the canonical JSON of its labels. Those on one test set share their seed variance. */
export function readCells(study: Study, metric: string): Map<string, CellResults> {
  const cells = cellsOf(narrowToMetric(study.record, metric)).map((cell) => readCell(study, cell, metric));
  for (const [yardstick, alike] of groupBy(cells, (cell) => cell.yardstick)) {
    const shared = yardstick ? shareVariance(alike.map(({ system }) => system as System)) : [];
    for (const [i, system] of shared.entries()) alike[i].system = system;
  }
  return new Map(cells.map((cell) => [canonicalJson(cell.labels), cell]));
}

export function isStillImproving({ results }: CellResults): boolean {
  return results.some((result) => result.stillImproving);
}
