import { canonicalJson, groupBy, InputError, suggest } from "@morphgrid/common";
import { builtInMetric, knownMetric, METRIC_NAMES, type OutputAnalysis, outputScoredBy } from "@morphgrid/evaluation";
import {
  type Archive,
  analysisFile,
  countsAsJson,
  countsFile,
  type ExperimentRecord,
  plainRole,
  type RunRecord,
  runOn,
  scoreRole,
  setsOf,
} from "@morphgrid/store";
import type { Difference } from "./differences.ts";

/** What every view of an experiment's results starts from. */
export interface Study extends Archive {
  testSet: string;
}

/** The name of one of an experiment's sets, which users may type in any case. */
export function findSet({ name, runs }: ExperimentRecord, given: string): string {
  const sets = [...new Set(runs.flatMap(setsOf))];
  const set = sets.find((one) => one.toLowerCase() === given.toLowerCase());
  if (set === undefined)
    throw new InputError(`${name} is scored on ${sets.join(", ")}, not on "${given}". ${suggest(given, sets)}`);
  return set;
}

/** The runs that are scored on a set, with its steps in the plain roles. */
export function studyOn(archive: Archive, given: string): Study {
  const { record } = archive;
  const testSet = findSet(record, given);
  const runs = record.runs.flatMap((run) => (setsOf(run).includes(testSet) ? runOn(testSet, run) : []));
  return { ...archive, record: { ...record, runs }, testSet };
}

export type Labels = Record<string, string>;

export interface Cell {
  labels: Labels;
  runs: RunRecord[];
}

export function cellsOf({ runs }: ExperimentRecord): Cell[] {
  return [...groupBy(runs, (run) => canonicalJson(run.cell)).values()].map((own) => ({
    labels: own[0].cell,
    runs: own,
  }));
}

export function checkAxis({ name, axes }: ExperimentRecord, axis: string): string {
  if (!axes.includes(axis)) throw new InputError(`${name} has no axis "${axis}". ${suggest(axis, axes)}`);
  return axis;
}

export function labelsOf({ runs }: ExperimentRecord, axis: string): string[] {
  return [...new Set(runs.map((run) => run.cell[axis]))];
}

/** A label such as `0.1` or `true` means nothing without its axis. */
export function describeLabels(labels: Labels, axes: readonly string[] = Object.keys(labels)): string {
  const describe = (axis: string): string =>
    /^(\d[\d.e-]*|true|false|all)$/.test(labels[axis]) ? `${axis} ${labels[axis]}` : labels[axis];
  return axes.map(describe).join(", ");
}

/** The labels that some cells have in common. */
export function describeShared(cells: readonly Labels[], axes: readonly string[]): string {
  return describeLabels(
    cells[0],
    axes.filter((axis) => cells.every((cell) => cell[axis] === cells[0][axis])),
  );
}

function mainMetrics({ metrics }: RunRecord): readonly string[] {
  return metrics ?? METRIC_NAMES;
}

/** The runs' main metrics, then any others that the experiment asks for. */
export function metricsOf({ runs }: ExperimentRecord): string[] {
  const roles = runs
    .flatMap((run) => Object.keys(run.steps).map(plainRole))
    .filter((role) => role.startsWith(scoreRole("")));
  return [...new Set([...runs.flatMap(mainMetrics), ...roles.map((role) => role.slice(scoreRole("").length))])];
}

export function isScoredBy(run: RunRecord, metric: string): boolean {
  return mainMetrics(run).includes(metric) || scoreRole(metric) in run.steps;
}

/** Without the runs whose models have nothing for this metric to score, as a classifier has no forms. */
export function narrowToMetric(record: ExperimentRecord, metric: string): ExperimentRecord {
  const output = outputScoredBy(metric);
  const fits = (run: RunRecord): boolean => mainMetrics(run).some((own) => outputScoredBy(own) === output);
  return { ...record, runs: record.runs.filter(fits) };
}

export function checkMetric(record: ExperimentRecord, metric: string): string {
  const known = metricsOf(record);
  if (known.includes(metric)) return metric;
  const advice =
    builtInMetric(metric) && known.includes("bleu")
      ? "Add it to scoring.more, and run again; nothing is retrained."
      : suggest(metric, known);
  throw new InputError(`${record.name} is scored by ${known.join(", ")}, not by "${metric}". ${advice}`);
}

/** Commands often score from 0 to 1. */
export function digitsOf(metric: string): number {
  return knownMetric(metric) ? 2 : 4;
}

export function scoreStep({ steps }: RunRecord, metric: string): string {
  return steps[scoreRole(metric)] ?? steps.score;
}

export function scoreOf(
  { manifest, testSet }: Study,
  step: string,
  metric: string,
): { value: number; signature: string } | undefined {
  return manifest(step)?.scores?.find((score) => score.metric === metric && score.testSet === testSet);
}

export function countsOf({ text, testSet }: Study, run: RunRecord, metric: string): number[][] {
  const table = text(scoreStep(run, metric), countsFile(testSet, metric)) as string;
  return JSON.parse(countsAsJson(table));
}

/** A file in which a run's model shows what it has learnt, on dev. */
export function insightOf({ text }: Study, run: RunRecord, file: string): string | undefined {
  const { draft, translate } = runOn("dev", run).steps;
  return text(draft ?? translate, file);
}

/** One system's analyses, one for each seed. */
export interface Analysed {
  labels: Labels;
  set?: string;
  analyses: OutputAnalysis[];
  /** Such as "only 2 of 3 runs". */
  missing?: string;
  stillImproving?: boolean;
  fixed?: boolean;
  /** From its baseline. */
  differences?: Difference[];
}

/** Leaves out the cells that have no analysis yet. */
export function analysesOf({ record, manifest, text, testSet }: Study): Analysed[] {
  const read = (run: RunRecord): OutputAnalysis => JSON.parse(text(run.steps.analyse, analysisFile(testSet)) ?? "[]");
  // Parts of a study that were run apart may have been analysed otherwise. Only seeds like the first are averaged.
  const method = ({ steps }: RunRecord): string =>
    canonicalJson([manifest(steps.analyse)?.settings, steps.references, steps.synthesis]);
  return cellsOf(record).flatMap(({ labels, runs }) => {
    const analysed = runs.filter(({ steps }) => manifest(steps.analyse));
    const analyses = analysed.filter((run) => method(run) === method(analysed[0])).flatMap(read);
    const missing = analyses.length < runs.length ? `only ${analyses.length} of ${runs.length} runs` : undefined;
    const stillImproving = runs.some(({ steps }) => manifest(steps.train)?.facts.stillImproving);
    return analyses.length > 0 ? { labels, set: testSet, analyses, missing, stillImproving, fixed: runs[0].fixed } : [];
  });
}
