import { InputError } from "@morphgrid/common";
import {
  discardDamaged,
  executeLocally,
  needsWorker,
  type Observer,
  type Outcome,
  type Outcomes,
  type Profile,
  type ResourceOptions,
  Resources,
  type RunContext,
  requireSlurm,
  SlurmExecutor,
  type Step,
  type WorkerSettings,
} from "@morphgrid/pipeline";
import { announceCoordinator, type Store, updateDatabase } from "@morphgrid/store";
import { ensurePython, inspectPython, type PythonInfo } from "@morphgrid/trainer";
import type { Plan } from "../plan.ts";
import { recordVersion } from "../records/record.ts";
import { pendingSteps } from "./pending.ts";
import { runtime } from "./runtime.ts";

export interface RunOptions extends ResourceOptions, Omit<WorkerSettings, "python"> {
  /** With a profile, steps go to Slurm. */
  slurm?: Profile;
  /** Returns once the input is checked and, on Slurm, the jobs are submitted. */
  detach?: boolean;
  /** Also trains finished runs whose models are not in the store. */
  models?: boolean;
  signal: AbortSignal;
  observe: Observer;
}

export type StepCounts = Record<"total" | Outcome["status"], number>;

/** Runs what is not done yet. Bad input is thrown before any training starts. */
export async function runPlan(plan: Plan, store: Store, options: RunOptions): Promise<StepCounts> {
  store.create();
  // A database that cannot be opened must show now, and not after hours of training.
  updateDatabase(store);
  const cancelled = new AbortController();
  const leave = await announceCoordinator(store, plan.record.name, () => cancelled.abort());
  const context = {
    runtime,
    store,
    observe: options.observe,
    signal: AbortSignal.any([options.signal, cancelled.signal]),
  };
  try {
    const pending = pendingSteps(plan, store, options.models);
    discardDamaged(pending, store);
    options.observe({ type: "planned", steps: pending, total: plan.steps.length });
    const outcomes = await prepareInput(pending, context, options);
    const rest = pending.filter((step) => !outcomes.has(step.key));
    const execute = await (options.slurm
      ? readySlurm(rest, plan, context, options, options.slurm)
      : readyHere(rest, plan, context, options));
    // Only now, so that a refused command does not replace the record of the last good version.
    recordVersion(plan.record, context);
    if (rest.length > 0 && !context.signal.aborted)
      for (const [key, outcome] of await execute()) outcomes.set(key, outcome);
    updateDatabase(store);
    const total = plan.steps.length;
    const counts: StepCounts = {
      total,
      cached: total - pending.length,
      ran: 0,
      failed: 0,
      blocked: 0,
      stopped: 0,
      submitted: 0,
    };
    for (const { key } of pending) counts[outcomes.get(key)?.status ?? "stopped"]++;
    return counts;
  } finally {
    leave();
  }
}

/** Corpora, supplied tags and treebanks are read first and on this machine, where a fault reaches the user at once. */
async function prepareInput(pending: readonly Step[], context: RunContext, { jobs }: RunOptions): Promise<Outcomes> {
  const early = pending.filter(({ kind, settings }) => runtime.kinds[kind].readsInput?.(settings));
  const observe: Observer = (event) =>
    context.observe(event.type === "failed" ? { type: "dropped", step: event.step } : event);
  const outcomes = await executeLocally(early, { ...context, observe }, new Resources({ jobs, threads: 1 }, 1));
  for (const outcome of outcomes.values()) if (outcome.status === "failed") throw outcome.error;
  const say = (message: string): void => observe({ type: "note", message });
  for (const step of pending) {
    const kind = runtime.kinds[step.kind];
    if (kind.runsIn === "worker" && !context.signal.aborted) await kind.check?.(step, say);
  }
  return outcomes;
}

export async function checkPython(
  steps: readonly Step[],
  { observe }: RunContext,
  withGpus = false,
): Promise<PythonInfo | undefined> {
  if (!steps.some((step) => needsWorker(runtime.kinds, step))) return undefined;
  return inspectPython(await ensurePython((message) => observe({ type: "note", message })), withGpus);
}

/** What is left to do once all checks have passed. */
type Execute = () => Promise<Outcomes>;

async function readyHere(
  steps: readonly Step[],
  plan: Plan,
  context: RunContext,
  options: RunOptions,
): Promise<Execute> {
  const python = await checkPython(steps, context, options.device !== "cpu");
  const resources = new Resources(options, new Set(plan.record.runs.map((run) => run.steps.train)).size, python);
  return async () => {
    if (options.detach) return new Map(steps.map(({ key }) => [key, { status: "submitted" }]));
    if (python) context.observe({ type: "note", message: resources.describe() });
    return executeLocally(steps, context, resources, { ...options, python: python?.path });
  };
}

async function readySlurm(
  steps: readonly Step[],
  plan: Plan,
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
  if (steps.length > 0) await requireSlurm();
  const python = profile.python ?? (await checkPython(steps, context))?.path;
  const executor = new SlurmExecutor(steps, context, {
    experiment: plan.record.name,
    profile,
    worker: { python, checkpointSeconds, hangSeconds },
  });
  return async () => {
    await executor.submit();
    if (!options.detach) await executor.wait();
    return executor.outcomes;
  };
}
