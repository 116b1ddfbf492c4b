import { readJson } from "@morphgrid/common";
import {
  discardDamaged,
  dismissPlanner,
  type JobFile,
  type PlannerJob,
  type RunContext,
  runPlannerJob,
  runSlurmJob,
  SlurmExecutor,
  type Submitter,
  submitPlanner,
  type Waves,
} from "@morphgrid/pipeline";
import type { Plan } from "../plan.ts";
import { recordProgress } from "../records/record.ts";
import { type PlanInputs, wavesOf } from "./pending.ts";
import { type CommandContext, runtime } from "./runtime.ts";

/** Submits wave after wave. Behind each there is a job to plan the next, in case this process is not there to do so. */
export async function submitWaves(
  waves: Waves<Plan>,
  inputs: PlanInputs,
  context: RunContext,
  submitter: Submitter,
  wait: boolean,
): Promise<void> {
  await waves.run(async (steps) => {
    recordProgress(waves.plan.record, context.store);
    discardDamaged(steps, context.store);
    context.observe({ type: "planned", steps });
    const executor = new SlurmExecutor(steps, context, submitter);
    await executor.submit();
    if (waves.plan.open.length > 0 && executor.jobs.size > 0)
      await submitPlanner(context, { submitter, inputs, follows: steps.map(({ key }) => key) }, [...executor.jobs]);
    if (wait) await executor.wait();
    return executor.outcomes;
  });
  recordProgress(waves.plan.record, context.store);
  if (waves.plan.open.length === 0) dismissPlanner(context.store, submitter.experiment);
}

/** What runs inside a Slurm job. Returns whether it has done all that it was to do. */
export async function runJobFile(file: string, given: CommandContext): Promise<boolean> {
  const [job, context] = [readJson<JobFile | PlannerJob<PlanInputs>>(file), { ...given, runtime }];
  if ("steps" in job) return runSlurmJob(job, context);
  await runPlannerJob(
    job,
    context,
    () => wavesOf(job.inputs, context.store, context.signal),
    (waves) => submitWaves(waves, job.inputs, context, job.submitter, false),
  );
  return true;
}
