import { resultKeys, type Store } from "@morphgrid/store";
import type { Plan } from "./plan.ts";
import type { Step } from "./steps/step.ts";

/** The steps that must run so that these have their files, in the plan's order. */
export function stepsNeededFor(wanted: Iterable<string>, steps: readonly Step[], store: Store): Step[] {
  const needed = new Set(wanted);
  const pending: Step[] = [];
  for (const step of steps.toReversed()) {
    if (!needed.has(step.key) || store.isWhole(step.key)) continue;
    pending.push(step);
    for (const input of Object.values(step.inputs)) needed.add(input);
  }
  return pending.reverse();
}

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

/** Makes room for pending steps that had finished once, and have lost a file since. */
export function discardDamaged(pending: readonly Step[], store: Store): void {
  for (const { key } of pending) if (store.hasFiles(key) && !store.isWhole(key)) store.discard(store.folder(key));
}
