import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { describeError, InputError, shellQuote, shippedPath, writeJson } from "@morphgrid/common";
import type { Store } from "@morphgrid/store";
import { hasTrait, needsWorker } from "../kinds.ts";
import type { RunContext, WorkerSettings } from "../runtime.ts";
import type { Step } from "../step.ts";
import { clustersIn, type JobId, submitJob } from "./commands.ts";
import { type Profile, resourceOptions } from "./profile.ts";

/** What a Slurm job is to do. */
export interface JobFile {
  steps: Step[];
  /** How many of them may run at once. */
  runs: number;
  threads: number;
  device: "cpu" | "cuda";
  worker: WorkerSettings;
}

export interface Submitter {
  experiment: string;
  profile: Profile;
  worker: WorkerSettings;
}

/** Time to save a checkpoint. Slurm may send the warning up to a minute earlier still. */
const WARNING_SECONDS = 60;

export function jobLog(store: Store, name: string): string {
  return store.path("slurm", `${name}.log`);
}

/** Submits steps as one job, to start when the jobs of their inputs have succeeded. Gives its id. */
export function submitSteps(
  { runtime: { kinds }, store }: RunContext,
  steps: Step[],
  submitter: Submitter,
): Promise<string> {
  const { profile, worker } = submitter;
  const forWorker = steps.some((step) => needsWorker(kinds, step));
  const runs = Math.max(1, steps.filter((step) => hasTrait(kinds, step, "sharesJob")).length);
  const threads = Math.max(1, Math.floor((profile.cpus ?? 1) / profile.runsPerJob));
  const job: JobFile = { steps, runs, threads, device: profile.gpus > 0 ? "cuda" : "cpu", worker };
  const own = new Set(steps.map(({ key }) => key));
  const inputs = steps
    .flatMap((step) => Object.values(step.inputs))
    .filter((key) => !own.has(key) && !store.hasFiles(key));
  const after = new Set(inputs.flatMap((key) => store.workspace(key).read("submission")?.id ?? []));
  return submitJobFile(store, submitter, [...own], job, [
    // Node keeps SIGUSR1 for its debugger.
    `--signal=B:USR2@${WARNING_SECONDS}`,
    ...(after.size > 0 ? [`--dependency=afterok:${[...after].join(":")}`, "--kill-on-invalid-dep=yes"] : []),
    ...resourceOptions(profile, forWorker),
  ]);
}

/** Submits a job that runs morphgrid on a file with this content, and notes it in the workspaces of `keys`. */
export async function submitJobFile(
  store: Store,
  { experiment, profile }: Submitter,
  keys: readonly string[],
  content: object,
  request: readonly string[],
): Promise<string> {
  const name = `morphgrid-${keys[0]}-${randomUUID().slice(0, 8)}`;
  const file = store.path("slurm", `${name}.json`);
  mkdirSync(store.path("slurm"), { recursive: true });
  writeJson(file, { ...content, name });
  const options = [
    `--job-name=${name}`,
    `--chdir=${store.root}`,
    `--output=slurm/${name}.log`,
    "--open-mode=append",
    "--nodes=1",
    "--ntasks=1",
    "--requeue",
    ...request,
  ];
  const command = [process.execPath, shippedPath("bin", "morphgrid.js"), "slurm-job", file, "--store", store.root];
  const script = ["#!/bin/bash", "set -e", ...profile.setup, `exec ${command.map(shellQuote).join(" ")}`, ""].join(
    "\n",
  );

  // The name is noted first, so that the job is found even if we are killed before sbatch answers.
  const workspaces = keys.map((key) => store.workspace(key));
  const submitted = Date.now();
  function note(job: Partial<JobId>): void {
    for (const [position, workspace] of workspaces.entries()) {
      workspace.write("submission", { name, ...job, submitted, position, owners: [experiment] });
    }
  }
  for (const workspace of workspaces) workspace.clear("failure");
  note({ cluster: clustersIn(options) });
  try {
    const job = await submitJob(options, script);
    note(job);
    return job.id;
  } catch (error) {
    for (const workspace of workspaces) workspace.clear("submission");
    throw error instanceof InputError ? error : new Error(`sbatch refused the job: ${describeError(error)}`);
  }
}
