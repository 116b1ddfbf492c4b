/*
 * While a decision is open, a small job waits behind each wave and submits the next, so that nobody need be logged in.
 * An experiment has one such job at a time. It is noted as a step's job is, so `status`, `cancel` and `gc` see it.
 */
import { setTimeout } from "node:timers/promises";
import { describeError, sha256 } from "@morphgrid/common";
import type { Store } from "@morphgrid/store";
import type { Graph } from "../planner.ts";
import type { RunContext } from "../runtime.ts";
import type { Waves } from "../waves.ts";
import { cancelJobs } from "./commands.ts";
import { resourceOptions } from "./profile.ts";
import { LAG_POLLS, reviewJobs } from "./review.ts";
import { type Submitter, submitJobFile } from "./submit.ts";

export interface PlannerJob<Inputs> {
  name: string;
  submitter: Submitter;
  /** The steps of the wave before it. */
  follows: string[];
  /** All that planning takes, as it was when the user gave the command. */
  inputs: Inputs;
}

export function plannerKey(experiment: string): string {
  return `plan-${sha256(experiment).slice(0, 20)}`;
}

/** A planner job that finds itself no longer noted ends without doing anything. */
export function dismissPlanner(store: Store, experiment: string): void {
  store.discard(store.workspace(plannerKey(experiment)).folder);
}

/** Submits the job that plans again once the jobs `after` have ended, in whatever way. It replaces any earlier one. */
export async function submitPlanner(
  { store, observe }: RunContext,
  job: Omit<PlannerJob<unknown>, "name">,
  after: readonly string[],
): Promise<void> {
  const { submitter } = job;
  const key = plannerKey(submitter.experiment);
  try {
    const { active } = await reviewJobs(store, [key]);
    await cancelJobs([...active.values()].filter(({ state }) => state === "PENDING"));
    const options = [`--dependency=afterany:${after.join(":")}`, ...resourceOptions(submitter.profile, false)];
    await submitJobFile(store, submitter, [key], job, options);
  } catch (error) {
    store.workspace(key).write("failure", { message: describeError(error) });
    observe({
      type: "note",
      message: `No job will plan the next wave (${describeError(error)}), so that takes a "run".`,
    });
  }
}

/** What a planner job does around `proceed`, which submits. A step that has failed is left so, or it would be tried for ever. */
export async function runPlannerJob<Plan extends Graph>(
  { name, submitter, follows }: PlannerJob<unknown>,
  { store }: RunContext,
  start: () => Waves<Plan>,
  proceed: (waves: Waves<Plan>) => Promise<void>,
): Promise<void> {
  const isNoted = (): boolean => store.workspace(plannerKey(submitter.experiment)).read("submission")?.name === name;
  if (!isNoted()) return;
  const resumable: string[] = [];
  for (let [polls, lagging] = [0, true]; lagging; polls++) {
    if (polls > 0) await setTimeout(submitter.profile.pollSeconds * 1000);
    lagging = false;
    const mayLag = (): boolean => {
      lagging = polls < LAG_POLLS;
      return lagging;
    };
    resumable.push(...(await reviewJobs(store, follows, { mayLag })).resumable);
  }
  const waves = start();
  const pending = new Set(waves.pending.map(({ key }) => key));
  for (const { key, inputs } of waves.pending) {
    const failure = store.workspace(key).read("failure");
    if (failure && !resumable.includes(key) && !Object.values(inputs).some((input) => pending.has(input)))
      waves.outcomes.set(key, { status: "failed", error: new Error(failure.message) });
  }
  await proceed(waves);
  if (isNoted()) dismissPlanner(store, submitter.experiment);
}
