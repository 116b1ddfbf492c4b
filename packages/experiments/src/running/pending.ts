import { type Step, stepsNeededFor } from "@morphgrid/pipeline";
import { resultKeys, type Store } from "@morphgrid/store";
import type { Plan } from "../plan.ts";

/**
 * What is left to do. It works back from the scores and analyses, so an imported run counts as done although
 * its model is not here, unless `models` are wanted too.
 */
export function pendingSteps({ record, steps }: Plan, store: Store, models = false): Step[] {
  const roles = ["copy", ...(models ? ["train", "sourceTags", "generatorTags", "generator"] : [])];
  const wanted = record.runs.flatMap((run) => [...resultKeys(run), ...roles.flatMap((role) => run.steps[role] ?? [])]);
  // A verdict needs to know whether each training converged.
  const unrecorded = record.runs.flatMap((run) => (store.manifest(run.steps.train) ? [] : run.steps.train));
  return stepsNeededFor([...wanted, ...unrecorded], steps, store);
}
