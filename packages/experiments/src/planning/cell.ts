import { canonicalJson, InputError, sha256 } from "@morphgrid/common";
import { direction } from "@morphgrid/corpora";
import { present, type Inputs as Roles } from "@morphgrid/pipeline";
import { type RunRecord, roleOn, scoreRole } from "@morphgrid/store";
import type { ResolvedCell } from "../config/cell.ts";
import type { Labels } from "../config/grid.ts";
import { ownMetrics } from "../config/metrics.ts";
import type { PlannedData } from "../data/plan.ts";
import { planTags } from "../data/plan-tags.ts";
import { planEvaluation, scoreSettingsOf } from "../scoring/plan.ts";
import type { Planner } from "../steps/planner.ts";
import type { OutputKey } from "../steps/step.ts";
import { SYSTEMS, systemOf } from "../systems/index.ts";
import { MODEL_GROUPS, type System } from "../systems/system.ts";
import { planBackTranslation } from "../transfer/back-translation.ts";

function recordedSettings({ settings }: ResolvedCell, { reads }: System): Record<string, unknown> {
  const unread: string[] = MODEL_GROUPS.filter((group) => !reads.includes(group));
  return Object.fromEntries(Object.entries(settings).filter(([group]) => !unread.includes(group)));
}

function onSet(set: string, roles: Roles): Roles {
  return Object.fromEntries(Object.entries(roles).map(([role, key]) => [roleOn(set, role), key]));
}

export interface PlannedCell {
  recipe: string;
  run(seed: number): RunRecord;
  /** For tuning: the steps of that run that train, and that score it on dev. */
  onDev(seed: number, label: string, metric: string): { train?: string; score: string };
  /** Whether it can be trained in part, and taken further later. */
  pausable: boolean;
  /** The step that trains such a part. */
  pause(seed: number, label: string, pause: number): string;
}

/** Plans what the runs of a cell share. */
export function planCell(
  planner: Planner,
  experiment: string,
  cell: ResolvedCell,
  cellLabels: Labels,
  planned: PlannedData,
): PlannedCell {
  const { corpus, data: real, sets } = planned;
  const labels = Object.values(cellLabels);
  const system = SYSTEMS[systemOf(cell.settings)];
  const synthetic =
    cell.task === "translation" && cell.backTranslate && planBackTranslation(planner, cell, cell.backTranslate, real);
  const { data, steps: dataSteps } = synthetic || { data: real, steps: {} };
  const annotation = cell.task === "translation" && cell.annotation.target;
  const targetTags = annotation
    ? planTags(planner, annotation, data, "target", direction(cell.corpus).target)
    : undefined;
  const inputs = {
    ...planned,
    data,
    cell,
    settings: cell.system?.settings,
    name: labels.join("/") || planned.label,
    targetTags,
  };
  const own = system.plan(planner as Planner<System["kinds"]>, inputs);
  const tested = sets.flatMap((set) => {
    const apply = own.prepare(set);
    return apply
      ? { set, apply, evaluate: planEvaluation(planner, { ...inputs, data: real }, set, own.segmenter) }
      : [];
  });
  const scoring = cell.task === "translation" ? scoreSettingsOf(cell) : undefined;
  const recipe = sha256(canonicalJson({ ...own.recipe, scoring, test: sets[0].testset })).slice(0, 20);
  const tags = { targetTagger: targetTags?.tagger, targetTags: targetTags?.annotate };

  function run(seed: number): RunRecord {
    const label = [...labels, `seed${seed}`].join("/");
    const model = own.train(seed, label);
    const results = tested.map(({ set, apply, evaluate }) => {
      const which = { seed, label: set.name === "test" ? label : `${label} on ${set.name}` };
      const applied = apply(model, which);
      const scored = evaluate(which.label, applied.translate as OutputKey);
      return onSet(set.name, { sources: set.sources, testset: set.testset, ...applied, ...scored });
    });
    return {
      name: `${experiment}/${label}`,
      cell: cellLabels,
      seed,
      settings: { ...recordedSettings(cell, system), seed },
      recipe,
      metrics: ownMetrics(cell),
      sets: tested.map(({ set }) => set.name),
      fixed: cell.system?.runs === 1 || undefined,
      steps: present(Object.assign({ corpus, data: real, ...dataSteps, ...tags, ...own.steps, ...model }, ...results)),
    };
  }

  function onDev(seed: number, label: string, metric: string): { train?: string; score: string } {
    const dev = tested.find(({ set }) => set.name === "dev");
    if (!dev) throw new InputError(`Tuning ${inputs.name} needs a dev set.`);
    const model = own.train(seed, label);
    const scored = dev.evaluate(label, dev.apply(model, { seed, label }).translate as OutputKey);
    return { train: model.train, score: (scored[scoreRole(metric)] ?? scored.score) as string };
  }

  return {
    recipe,
    run,
    onDev,
    pausable: own.pausable ?? false,
    pause: (...trial) => own.train(...trial).train as string,
  };
}
