import { Interrupted } from "@morphgrid/common";
import { discardDamaged, executeLocally, Resources, stepsNeededFor } from "@morphgrid/pipeline";
import { updateDatabase } from "@morphgrid/store";
import type { Plan } from "../plan.ts";
import { checkPython } from "./run.ts";
import { type CommandContext, runtime } from "./runtime.ts";

/** Runs, on this machine, only what these steps need. The first failure is thrown. */
export async function prepareSteps(wanted: readonly string[], plan: Plan, given: CommandContext): Promise<void> {
  const context = { ...given, runtime };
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
