import { Interrupted } from "@morphgrid/common";
import { updateDatabase } from "@morphgrid/store";
import type { AttemptContext } from "./local/attempt.ts";
import { executeLocally } from "./local/executor.ts";
import { Resources } from "./local/resources.ts";
import { discardDamaged, stepsNeededFor } from "./pending.ts";
import type { Plan } from "./plan.ts";
import { checkPython } from "./run.ts";

/** Runs, on this machine, only what these steps need. The first failure is thrown. */
export async function prepareSteps(wanted: readonly string[], plan: Plan, context: AttemptContext): Promise<void> {
  context.store.create();
  const steps = stepsNeededFor(wanted, plan.steps, context.store);
  discardDamaged(steps, context.store);
  context.observe({ type: "planned", steps, total: steps.length });
  const python = (await checkPython(steps, context))?.path;
  const outcomes = await executeLocally(steps, context, new Resources({}, steps.length), { python });
  updateDatabase(context.store);
  for (const outcome of outcomes.values()) {
    if (outcome.status === "failed") throw outcome.error;
    if (outcome.status === "stopped") throw new Interrupted();
  }
}
