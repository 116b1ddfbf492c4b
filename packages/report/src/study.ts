import { canonicalJson, groupBy, InputError, suggest } from "@morphgrid/common";
import { builtInMetric, METRIC_NAMES, type OutputAnalysis } from "@morphgrid/evaluation";
import {
  type Archive,
  analysisFile,
  countsFile,
  type ExperimentRecord,
  type RunRecord,
  scoreRole,
} from "@morphgrid/store";

/** What every view of an experiment's results starts from. */
export interface Study extends Archive {
  testSet: string;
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

/** Those of every run, then any others that the experiment asks for. */
export function metricsOf({ runs }: ExperimentRecord): string[] {
  const roles = runs.flatMap((run) => Object.keys(run.steps)).filter((role) => role.startsWith(scoreRole("")));
  return [...new Set([...METRIC_NAMES, ...roles.map((role) => role.slice(scoreRole("").length))])];
}

export function checkMetric(record: ExperimentRecord, metric: string): string {
  const known = metricsOf(record);
  if (known.includes(metric)) return metric;
  const advice = builtInMetric(metric)
    ? "Add it to scoring.more, and run again; nothing is retrained."
    : suggest(metric, known);
  throw new InputError(`${record.name} is scored by ${known.join(", ")}, not by "${metric}". ${advice}`);
}

/** Commands often score from 0 to 1. */
export function digitsOf(metric: string): number {
  return builtInMetric(metric) ? 2 : 4;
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
  return JSON.parse(`[[${table.trimEnd().replaceAll("\t", ",").replaceAll("\n", "],[")}]]`);
}

/** One system's analyses, one for each seed. */
export interface Analysed {
  labels: Labels;
  analyses: OutputAnalysis[];
}

/** Leaves out the cells that have no analysis yet. */
export function analysesOf({ record, text, testSet }: Study): Analysed[] {
  const read = (run: RunRecord): OutputAnalysis => JSON.parse(text(run.steps.analyse, analysisFile(testSet)) ?? "[]");
  return cellsOf(record)
    .map(({ labels, runs }) => ({ labels, analyses: runs.flatMap(read) }))
    .filter(({ analyses }) => analyses.length > 0);
}
