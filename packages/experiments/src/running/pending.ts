import { type FileHashes, type Step, stepsNeededFor, Waves } from "@morphgrid/pipeline";
import { finishedSteps, plainRole, resultKeys, type Store } from "@morphgrid/store";
import type { Experiment } from "../config/load.ts";
import { type Plan, planExperiment } from "../plan.ts";

/** The plan as far as this store's finished steps decide it. */
export function planInStore(store: Store, experiment: Experiment, hashes: FileHashes): Plan {
  return planExperiment(experiment, hashes, finishedSteps(store));
}

/**
 * What is left to do. It works back from the scores and analyses, so an imported run counts as done although
 * its model is not here, unless `models` are wanted too.
 */
export function pendingSteps({ record, steps, open }: Plan, store: Store, models = false): Step[] {
  const roles = ["copy", ...(models ? ["train", "sourceTags", "generatorTags", "generator"] : [])];
  const wanted = record.runs.flatMap((run) => [
    ...resultKeys(run),
    ...Object.entries(run.steps).flatMap(([role, key]) => (roles.includes(plainRole(role)) ? key : [])),
  ]);
  // A verdict needs to know whether each training converged.
  const unrecorded = record.runs.flatMap(({ steps: { train } }) => (!train || store.manifest(train) ? [] : train));
  return stepsNeededFor([...open.flatMap(({ waitsFor }) => waitsFor), ...wanted, ...unrecorded], steps, store);
}

/** All that planning takes beside the store, as plain data. */
export interface PlanInputs {
  experiment: Experiment;
  hashes: [path: string, identity: string][];
  models?: boolean;
}

export function wavesOf({ experiment, hashes, models }: PlanInputs, store: Store, signal: AbortSignal): Waves<Plan> {
  return new Waves(
    () => planInStore(store, experiment, new Map(hashes)),
    (plan) => pendingSteps(plan, store, models),
    signal,
  );
}
