import { InputError } from "@morphgrid/common";
import {
  discardDamaged,
  dismissPlanner,
  executeLocally,
  type Observer,
  type Profile,
  type ResourceOptions,
  Resources,
  type RunContext,
  requireSlurm,
  type Step,
  type StepCounts,
  type Waves,
  type WorkerSettings,
} from "@morphgrid/pipeline";
import { announceCoordinator, type Store, updateDatabase } from "@morphgrid/store";
import type { Experiment } from "../config/load.ts";
import { describeDictionaries } from "../data/dictionaries.ts";
import { hashCorpora, type Plan } from "../plan.ts";
import { describeSmallTests } from "../policies/settling.ts";
import { recordProgress, recordVersion } from "../records/record.ts";
import { describeEstimate, estimateTime } from "./estimate.ts";
import { submitWaves } from "./on-slurm.ts";
import { type PlanInputs, wavesOf } from "./pending.ts";
import { checkPython, runtime } from "./runtime.ts";

export interface RunOptions extends ResourceOptions, Omit<WorkerSettings, "python"> {
  /** With a profile, steps go to Slurm. */
  slurm?: Profile;
  /** Returns once the input is checked and, on Slurm, the jobs are submitted. */
  detach?: boolean;
  /** Also trains finished runs whose models are not in the store. */
  models?: boolean;
  /** Looks at the plan once the input has been read. What it throws refuses the command. */
  inspect?(plan: Plan): void;
  signal: AbortSignal;
  observe: Observer;
}

/** Runs what is not done yet. Bad input is thrown before any training starts. */
export async function runExperiment(
  experiment: Experiment,
  store: Store,
  options: RunOptions,
): Promise<{ plan: Plan; steps: StepCounts }> {
  const inputs = { experiment, hashes: [...(await hashCorpora(experiment))], models: options.models };
  const cancelled = new AbortController();
  const signal = AbortSignal.any([options.signal, cancelled.signal]);
  store.create();
  // A database that cannot be opened must show now, and not after hours of training.
  updateDatabase(store);
  const leave = await announceCoordinator(store, experiment.name, () => cancelled.abort());
  try {
    const context = { runtime, store, observe: options.observe, signal };
    const waves = wavesOf(inputs, store, signal);
    options.inspect?.(waves.plan);
    await readInput(waves, context, options);
    const execute = await (options.slurm
      ? readySlurm(waves, inputs, context, options, options.slurm)
      : readyHere(waves, context, options));
    if (!signal.aborted) {
      // Only now, so that a refused command does not replace the record of the last good version.
      recordVersion(waves.plan.record, context);
      await execute();
    }
    updateDatabase(store);
    return { plan: waves.plan, steps: waves.count() };
  } finally {
    leave();
  }
}

/** Corpora, supplied tags and treebanks are read first and on this machine, where a fault reaches the user at once. */
async function readInput(waves: Waves<Plan>, context: RunContext, { jobs }: RunOptions): Promise<void> {
  const observe: Observer = (event) =>
    context.observe(event.type === "failed" ? { type: "dropped", step: event.step } : event);
  await waves.run(
    async (steps) => {
      discardDamaged(steps, context.store);
      observe({ type: "planned", steps });
      const outcomes = await executeLocally(steps, { ...context, observe }, new Resources({ jobs, threads: 1 }, 1));
      for (const outcome of outcomes.values()) if (outcome.status === "failed") throw outcome.error;
      return outcomes;
    },
    ({ kind, settings }) => Boolean(runtime.kinds[kind].readsInput?.(settings)),
  );
  const say = (message: string): void => observe({ type: "note", message });
  for (const step of waves.pending) {
    const kind = runtime.kinds[step.kind];
    if (kind.runsIn === "worker" && !context.signal.aborted) await kind.check?.(step, say);
  }
}

/** Steps like all that may yet run: a later wave has the kinds of those that are done. */
function foreseeable({ plan, pending }: Waves<Plan>): Step[] {
  return plan.open.length > 0 ? plan.steps : pending;
}

/** Says what to expect, if there is anything to train. */
async function announce(
  { plan, pending }: Waves<Plan>,
  { store, observe }: RunContext,
  resources?: Resources,
): Promise<void> {
  const estimate = await estimateTime(plan, pending, store);
  if (!estimate) return;
  for (const message of [
    ...describeDictionaries(plan.record, store),
    ...describeSmallTests(plan.record, store),
    describeEstimate(estimate, resources, plan.width),
  ])
    observe({ type: "note", message });
}

/** What is left to do once all checks have passed. */
type Execute = () => Promise<void>;

async function readyHere(waves: Waves<Plan>, context: RunContext, options: RunOptions): Promise<Execute> {
  const { store, observe } = context;
  const python = await checkPython(foreseeable(waves), context, options.device !== "cpu");
  const resources = new Resources(options, waves.plan.width, python);
  return async () => {
    // Jobs of an earlier version may go on, but none is to follow them.
    dismissPlanner(store, waves.plan.record.name);
    if (python && !options.detach) observe({ type: "note", message: resources.describe() });
    await announce(waves, context, resources);
    await waves.run(async (steps) => {
      if (options.detach) return new Map(steps.map(({ key }) => [key, { status: "submitted" }]));
      recordProgress(waves.plan.record, store);
      discardDamaged(steps, store);
      observe({ type: "planned", steps });
      return executeLocally(steps, context, resources, { ...options, python: python?.path });
    });
    recordProgress(waves.plan.record, store);
  };
}

async function readySlurm(
  waves: Waves<Plan>,
  inputs: PlanInputs,
  context: RunContext,
  options: RunOptions,
  profile: Profile,
): Promise<Execute> {
  const { device, jobs, threads, runsPerGpu, checkpointSeconds, hangSeconds } = options;
  if ((jobs ?? threads ?? runsPerGpu) !== undefined || (device ?? "auto") !== "auto") {
    throw new InputError(
      "On Slurm, cores and GPUs come from the profile: --jobs, --threads, --device and --runs-per-gpu do not apply.",
    );
  }
  if (waves.startable().length > 0) await requireSlurm();
  const python = profile.python ?? (await checkPython(foreseeable(waves), context))?.path;
  const submitter = { experiment: inputs.experiment.name, profile, worker: { python, checkpointSeconds, hangSeconds } };
  return async () => {
    await announce(waves, context);
    await submitWaves(waves, inputs, context, submitter, !options.detach);
  };
}
