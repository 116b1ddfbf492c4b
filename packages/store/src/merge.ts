import { canonicalJson, groupBy, InputError, isRecord } from "@morphgrid/common";
import { publicValue } from "./private.ts";
import { dataKey, type ExperimentRecord, type RunRecord, setsOf, stepKeys, type TuningRecord } from "./records.ts";

/** The groups of settings that decide a run's output and do not depend on where a user keeps files. */
const COMPARED = ["task", "segmentation", "tagging", "generation", "model", "training", "decoding"];

function leavesOf(value: unknown, path: string): [string, string][] {
  if (!isRecord(value)) return value === undefined ? [] : [[path, canonicalJson(value)]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${path}.${key}`));
}

/** Further test sets may differ. */
function shareCorpus(ours: RunRecord, theirs: RunRecord): boolean {
  return dataKey(ours) === dataKey(theirs) && ours.steps.testset === theirs.steps.testset;
}

/** A setting in which two runs differ although no axis varies it, with both values. */
function offAxisDifference(ours: RunRecord, theirs: RunRecord, varied: readonly string[]): string | undefined {
  // A run has a tolerance just when it has no budget.
  const implied = varied.flatMap((axis) => (axis === "training.maxEpochs" ? [axis, "training.tolerance"] : axis));
  const isVaried = (path: string): boolean => implied.some((axis) => `${path}.`.startsWith(`${axis}.`));
  const touches = (group: string): boolean => varied.some((axis) => axis.split(".")[0] === group);
  if (!touches("corpus") && !touches("task") && !shareCorpus(ours, theirs)) return "another corpus";
  const free = [...(touches("extends") ? ["model", "training"] : []), ...["tagging", "generation"].filter(touches)];
  for (const group of COMPARED.filter((name) => !free.includes(name))) {
    const [here, there] = [ours, theirs].map((run) => new Map(leavesOf(publicValue(run.settings[group]), group)));
    // Another method or kind of model has other settings.
    const all = [...here.keys(), ...there.keys()];
    const isOtherKind = all.some((path) => /\.(method|kind)$/.test(path) && here.get(path) !== there.get(path));
    const paths = isOtherKind && touches(group) ? all.filter((path) => here.has(path) && there.has(path)) : all;
    const path = paths.find((one) => !isVaried(one) && here.get(one) !== there.get(one));
    if (path)
      return `${path} ${here.get(path) ?? "not set"} in ${ours.name}, against ${there.get(path) ?? "not set"} in ${theirs.name}`;
  }
  return undefined;
}

/** Gives runs the labels that their recipes have in a later version of the experiment, if those were renamed. */
export function relabelled(runs: readonly RunRecord[], later: ExperimentRecord): RunRecord[] {
  const cells = groupBy(later.runs, (run) => run.recipe);
  return runs.map((run) => {
    const twins = cells.get(run.recipe) ?? [];
    const twin = twins.find(({ cell }) => canonicalJson(cell) === canonicalJson(run.cell)) ?? twins[0];
    return twin ? { ...run, cell: twin.cell, name: twin.name.replace(/\d+$/, String(run.seed)) } : run;
  });
}

function cellOf({ cell }: Pick<RunRecord, "cell">): string {
  return canonicalJson(cell);
}

/** A cell that still waits for its trials takes the runs of a part in which they have ended. */
function withChoicesOf(further: ExperimentRecord, record: ExperimentRecord): ExperimentRecord {
  const decided = groupBy(
    further.runs.filter(({ tuned }) => tuned),
    cellOf,
  );
  const runs = [...groupBy(record.runs, cellOf)].flatMap(
    ([cell, own]) => (own[0].tuned === null && decided.get(cell)) || own,
  );
  return { ...record, runs };
}

/** For each cell, the trials that have come furthest. */
function joinTuning(parts: readonly ExperimentRecord[], runs: readonly RunRecord[]): ExperimentRecord["tuning"] {
  const cells = new Set(runs.flatMap((run) => (run.tuned === undefined ? [] : cellOf(run))));
  const progress = (own: TuningRecord): number =>
    stepKeys({ runs: [], tuning: [own] }).length + Number(own.chosen !== undefined);
  const all = parts.flatMap(({ tuning = [] }) => tuning).filter((own) => cells.has(cellOf(own)));
  const joined = [...groupBy(all, cellOf).values()].map((own) => own.toSorted((a, b) => progress(b) - progress(a))[0]);
  return joined.length > 0 ? joined : undefined;
}

/** Two parts of one study, such as different seeds or cells run on different machines, become one. */
export function mergeRecords(
  ours: ExperimentRecord,
  theirs: ExperimentRecord,
  onClash: (what: string) => string,
): ExperimentRecord {
  const [known, other] = [withChoicesOf(theirs, ours), withChoicesOf(ours, theirs)];
  if (canonicalJson(known.axes) !== canonicalJson(other.axes)) throw new InputError(onClash("other axes"));
  const cells = new Map(known.runs.map((run) => [cellOf(run), run]));
  const varied = [...new Set([known, other].flatMap((record) => record.varied ?? variedByName(record)))];
  for (const run of other.runs) {
    const twin = cells.get(cellOf(run));
    if (twin && twin.recipe !== run.recipe)
      throw new InputError(onClash(offAxisDifference(twin, run, []) ?? `other settings or data for ${run.name}`));
    const difference = twin ? undefined : offAxisDifference(known.runs[0], run, varied);
    if (difference) throw new InputError(onClash(difference));
  }
  // One part may have analyses, metrics or test sets that the other lacks.
  const others = new Map(other.runs.map((run) => [run.name, run]));
  const shared = known.runs.map((run) => {
    const twin = others.get(run.name) ?? run;
    const sets = (run.sets ?? twin.sets) && [...new Set([run, twin].flatMap(setsOf))];
    return { ...run, sets, steps: { ...run.steps, ...twin.steps, ...run.steps } };
  });
  const names = new Set(known.runs.map((run) => run.name));
  const runs = [...shared, ...other.runs.filter((run) => !names.has(run.name))];
  return {
    ...known,
    baseline: joinBaselines(known, other),
    varied: (known.varied ?? other.varied) && varied,
    runs,
    tuning: joinTuning([known, other], runs),
  };
}

/** A part with one label on an axis has no baseline there. If the other part brings a rival, that label becomes one. */
function joinBaselines({ axes, baseline, runs }: ExperimentRecord, other: ExperimentRecord): Record<string, string> {
  const [{ cell }] = runs;
  const hasRival = (axis: string): boolean =>
    runs.every((run) => run.cell[axis] === cell[axis]) &&
    other.runs.some((run) => run.cell[axis] !== cell[axis] && shareCorpus(run, runs[0]));
  return {
    ...Object.fromEntries(axes.filter(hasRival).map((axis) => [axis, other.baseline[axis] ?? cell[axis]])),
    ...baseline,
  };
}

/** Records of version 0.1.0 do not say what their axes vary. An axis that is not named for a setting may vary any. */
function variedByName({ axes }: ExperimentRecord): string[] {
  const groups = [...COMPARED, "corpus", "extends", "annotation", "scoring", "analysis"];
  return axes.flatMap((axis) => (groups.includes(axis.split(".")[0]) ? axis : groups));
}
