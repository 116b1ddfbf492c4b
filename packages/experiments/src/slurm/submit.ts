import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { describeError, groupBy, InputError, shippedPath, writeJson } from "@morphgrid/common";
import type { Store } from "@morphgrid/store";
import type { WorkerSettings } from "../local/executor.ts";
import { needsWorker } from "../steps/kinds.ts";
import type { Step } from "../steps/step.ts";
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

function shellQuote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/**
 * A run trains, translates and is scored in one job, so that it queues once. Shared steps get a job each, and so
 * does a step that needs something which is submitted after its run's job.
 */
export function groupIntoJobs(steps: readonly Step[], runsPerJob = 1): Step[][] {
  /** The position of the first step in each step's job. */
  const leaders = new Map<string, number>();
  for (const [position, { key, kind, inputs }] of steps.entries()) {
    // Training must not wait for a generator, or a tagger or segmenter that only the analysis needs, or fail with it.
    const apart = kind === "lemmatise" || kind === "generate" || "references" in inputs || "synthesis" in inputs;
    const wanted = leaders.get(apart ? inputs.outputs : (inputs.translate ?? inputs.train)) ?? position;
    const inTime = Object.values(inputs).every((input) => (leaders.get(input) ?? -1) <= wanted);
    leaders.set(key, inTime ? wanted : position);
  }
  const jobs = [...groupBy(steps, (step) => leaders.get(step.key)).values()];
  return runsPerJob > 1 ? inOrderOfNeed(joinRuns(jobs, runsPerJob)) : jobs;
}

/** The rounds of a curriculum wait for one another, so they stay apart. */
function joinRuns(jobs: readonly Step[][], runsPerJob: number): Step[][] {
  const isRun = ([first]: Step[]): boolean => first.kind === "train" && !first.settings.round;
  const together = groupBy([...jobs.filter(isRun).entries()], ([i]) => Math.floor(i / runsPerJob));
  return [
    ...jobs.filter((job) => !isRun(job)),
    ...[...together.values()].map((runs) => runs.flatMap(([, job]) => job)),
  ];
}

/** A job names those that it waits for, so they must be submitted before it. */
function inOrderOfNeed(jobs: readonly Step[][]): Step[][] {
  const jobOf = new Map(jobs.flatMap((job) => job.map(({ key }) => [key, job])));
  const [seen, ordered] = [new Set<Step[]>(), [] as Step[][]];
  function visit(job: Step[] | undefined): void {
    if (!job || seen.has(job)) return;
    seen.add(job);
    for (const input of job.flatMap((step) => Object.values(step.inputs))) visit(jobOf.get(input));
    ordered.push(job);
  }
  for (const job of jobs) visit(job);
  return ordered;
}

/** Submits steps as one job, to start when the jobs of their inputs have succeeded. */
export async function submitSteps(
  store: Store,
  steps: Step[],
  { experiment, profile, worker }: Submitter,
): Promise<void> {
  const forWorker = steps.some(needsWorker);
  const name = `morphgrid-${steps[0].key}-${randomUUID().slice(0, 8)}`;
  const file = store.path("slurm", `${name}.json`);
  const runs = Math.max(1, steps.filter(({ kind }) => kind === "train").length);
  const threads = Math.max(1, Math.floor((profile.cpus ?? 1) / profile.runsPerJob));
  const job: JobFile = { steps, runs, threads, device: profile.gpus > 0 ? "cuda" : "cpu", worker };
  mkdirSync(store.path("slurm"), { recursive: true });
  writeJson(file, job);

  const own = new Set(steps.map(({ key }) => key));
  const inputs = steps
    .flatMap((step) => Object.values(step.inputs))
    .filter((key) => !own.has(key) && !store.hasFiles(key));
  const after = new Set(inputs.flatMap((key) => store.workspace(key).read("submission")?.id ?? []));
  const options = [
    `--job-name=${name}`,
    `--chdir=${store.root}`,
    `--output=slurm/${name}.log`,
    "--open-mode=append",
    "--nodes=1",
    "--ntasks=1",
    "--requeue",
    // Node keeps SIGUSR1 for its debugger.
    `--signal=B:USR2@${WARNING_SECONDS}`,
    ...(after.size > 0 ? [`--dependency=afterok:${[...after].join(":")}`, "--kill-on-invalid-dep=yes"] : []),
    ...resourceOptions(profile, forWorker),
  ];
  const command = [process.execPath, shippedPath("bin", "morphgrid.js"), "slurm-job", file, "--store", store.root];
  const script = ["#!/bin/bash", "set -e", ...profile.setup, `exec ${command.map(shellQuote).join(" ")}`, ""].join(
    "\n",
  );

  // The name is noted first, so that the job is found even if we are killed before sbatch answers.
  const workspaces = steps.map((step) => store.workspace(step.key));
  const submitted = Date.now();
  function note(job: Partial<JobId>): void {
    for (const [position, workspace] of workspaces.entries()) {
      workspace.write("submission", { name, ...job, submitted, position, owners: [experiment] });
    }
  }
  for (const workspace of workspaces) workspace.clear("failure");
  note({ cluster: clustersIn(options) });
  try {
    note(await submitJob(options, script));
  } catch (error) {
    for (const workspace of workspaces) workspace.clear("submission");
    throw error instanceof InputError ? error : new Error(`sbatch refused the job: ${describeError(error)}`);
  }
}
