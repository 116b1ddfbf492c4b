import { Interrupted } from "@morphgrid/common";
import { discardDamaged, executeLocally, Resources, stepsNeededFor, Waves } from "@morphgrid/pipeline";
import { updateDatabase } from "@morphgrid/store";
import type { Experiment } from "../config/load.ts";
import { READING } from "../data/plan.ts";
import { hashCorpora, type Plan } from "../plan.ts";
import { FETCHING } from "../systems/pretrained/fetch.ts";
import { planInStore } from "./pending.ts";
import { type CommandContext, checkPython, runtime } from "./runtime.ts";

/** Runs, on this machine, only what the steps that `choose` names need. The first failure is thrown. */
export async function prepareSteps(
  experiment: Experiment,
  choose: (plan: Plan) => string[],
  given: CommandContext,
): Promise<Plan> {
  const context = { ...given, runtime };
  const { store, signal } = context;
  const hashes = await hashCorpora(experiment);
  const reading = ({ open }: Plan): string[] =>
    open.flatMap(({ question, waitsFor }) => ([READING, FETCHING].includes(question) ? waitsFor : []));
  const waves = new Waves(
    () => planInStore(store, experiment, hashes),
    (plan) => stepsNeededFor([...reading(plan), ...choose(plan)], plan.steps, store),
    signal,
  );
  store.create();
  await waves.run(async (steps) => {
    discardDamaged(steps, store);
    context.observe({ type: "planned", steps });
    const python = (await checkPython(steps, context))?.path;
    return executeLocally(steps, context, new Resources({}, steps.length), { python });
  });
  updateDatabase(store);
  for (const outcome of waves.outcomes.values()) if (outcome.status === "failed") throw outcome.error;
  if (signal.aborted || [...waves.outcomes.values()].some(({ status }) => status === "stopped"))
    throw new Interrupted();
  return waves.plan;
}
