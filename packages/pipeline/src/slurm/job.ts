import { once } from "node:events";
import { describeError } from "@morphgrid/common";
import { needsWorker, resumes } from "../kinds.ts";
import { executeLocally } from "../local/executor.ts";
import { Resources } from "../local/resources.ts";
import type { RunContext } from "../runtime.ts";
import { requeueJob } from "./commands.ts";
import type { JobFile } from "./submit.ts";

/**
 * What runs inside a Slurm job. It writes only its own steps' folders, never the database.
 * Returns whether all its steps are done.
 */
export async function runSlurmJob(job: JobFile, { runtime, store, signal, observe }: RunContext): Promise<boolean> {
  const { runs } = job;
  const started = Date.now();
  const timeUp = new AbortController();
  process.on("SIGUSR2", () => timeUp.abort());
  const steps = job.steps.filter((step) => !store.hasFiles(step.key));
  observe({ type: "planned", steps });

  const python =
    steps.some((step) => needsWorker(runtime.kinds, step)) && job.device === "cuda"
      ? await runtime.inspect(job.worker.python as string)
      : undefined;
  const resources = new Resources(
    { jobs: runs, runsPerGpu: runs, threads: job.threads, device: job.device },
    runs,
    python,
  );
  // Training saves its state. Another step does not, so it is stopped only if a new job would give it more time.
  const stop = new AbortController();
  const stopIfUseful = (): void => {
    if (steps.length > 0 && (resumes(runtime.kinds, steps[0]) || store.hasFiles(steps[0].key))) stop.abort();
  };
  timeUp.signal.addEventListener("abort", stopIfUseful);
  if (timeUp.signal.aborted) stopIfUseful();
  await executeLocally(
    steps,
    { runtime, store, observe, signal: AbortSignal.any([signal, stop.signal]) },
    resources,
    job.worker,
  );

  const next = steps.find((step) => !store.hasFiles(step.key));
  if (!next) return true;
  if (!stop.signal.aborted || signal.aborted) return false;
  if (!steps.some(({ key }) => store.hasFiles(key) || store.workspace(key).lastSaved() >= started)) {
    store
      .workspace(next.key)
      .write("failure", { message: "the time limit leaves no room to train; raise time in the profile" });
    return false;
  }
  // The job keeps its id, so the jobs that depend on it go on waiting.
  observe({ type: "note", message: "The time limit is near, so this job goes back into the queue and will resume." });
  await requeueJob(process.env.SLURM_JOB_ID ?? "").catch((error) =>
    observe({ type: "note", message: `Slurm would not requeue it: ${describeError(error)}` }),
  );
  // Either way Slurm now ends the job. As TIMEOUT, it is submitted again by a waiting "morphgrid run".
  const keepAlive = setTimeout(() => {}, 300_000);
  if (!signal.aborted) await once(signal, "abort").finally(() => clearTimeout(keepAlive));
  return false;
}
