import { groupBy, InputError } from "@morphgrid/common";
import { execa } from "execa";

const TIMEOUT_MS = 120_000;

export interface JobId {
  id: string;
  /** Set if the profile sends jobs to another cluster than the one that we are on. */
  cluster?: string;
}

export interface QueueEntry extends JobId {
  state: string;
  /** Why a pending job has not started. */
  reason: string;
  partitions: string[];
}

async function slurm(command: string, args: readonly string[], input = ""): Promise<string> {
  // These would narrow what squeue and sacct list, and what scancel cancels.
  const filters = Object.keys(process.env).filter((name) => /^(SQUEUE|SACCT|SCANCEL)_/.test(name));
  const env = Object.fromEntries(filters.map((name) => [name, undefined]));
  const result = await execa(command, args, { input, env, reject: false, timeout: TIMEOUT_MS, cleanup: false });
  if (result.code === "ENOENT")
    throw new InputError(`There is no ${command} on the PATH. Is this a machine with Slurm?`);
  if (result.failed) throw new Error(result.stderr.trim().split("\n").join("; ") || result.shortMessage);
  return result.stdout;
}

export function slurmVersion(): Promise<string | undefined> {
  return slurm("sbatch", ["--version"]).catch(() => undefined);
}

/** A controller that does not answer just now is no reason to refuse; a machine without Slurm is. */
export async function requireSlurm(): Promise<void> {
  await slurm("squeue", ["--version"]).catch((error) => error instanceof InputError && Promise.reject(error));
}

function on(cluster: string | undefined): string[] {
  return cluster ? [`--clusters=${cluster}`] : [];
}

/** The clusters that options of sbatch name, if they do. */
export function clustersIn(options: readonly string[]): string | undefined {
  return (
    options.map((option) => /^(?:--clusters?=|-M\s*)(.+)/.exec(option)?.[1]).findLast(Boolean) ??
    process.env.SBATCH_CLUSTERS
  );
}

export async function submitJob(options: readonly string[], script: string): Promise<JobId> {
  const reply = await slurm("sbatch", ["--parsable", ...options], script);
  const [, id, cluster] = /^(\d+)(?:;(.*))?$/m.exec(reply) ?? [];
  if (!id) throw new Error(`sbatch gave no job id: ${reply}`);
  return { id, cluster: clustersIn(options) && (cluster ?? clustersIn(options)) };
}

/** Whether sbatch refused a job only because the user has too many in the queue. */
export function isQueueFull(error: unknown): boolean {
  return error instanceof Error && /(Max|Grp)SubmitJob/.test(error.message);
}

/** The user's jobs by name, with those that ended in the last few minutes. */
export async function readQueue(cluster?: string): Promise<Map<string, QueueEntry>> {
  const args = ["--me", "--all", "--noheader", "--states=all", "--format=%i|%T|%j|%r|%P", ...on(cluster)];
  const rows = (await slurm("squeue", args)).split("\n").map((line) => line.trim().split("|"));
  return new Map(
    rows.map(([id, state, name, reason, partitions = ""]) => [
      name,
      { id, cluster, state, reason, partitions: partitions.split(",") },
    ]),
  );
}

/** How a job that has left the queue ended. Not every cluster keeps accounts. */
export async function accountedState({ id, cluster }: JobId): Promise<string | undefined> {
  const args = [`--jobs=${id}`, "--noheader", "--parsable2", "--format=State", ...on(cluster)];
  const reply = await slurm("sacct", args).catch(() => "");
  // One line for the job, then one for each of its steps. "CANCELLED by 1000" names who did it.
  const states = reply.split("\n").map((line) => line.split(" ")[0]);
  return states.find((state) => state === "OUT_OF_MEMORY") ?? (states[0] || undefined);
}

export async function cancelJobs(jobs: readonly JobId[]): Promise<void> {
  for (const [cluster, own] of groupBy(jobs, (job) => job.cluster))
    await slurm("scancel", ["--quiet", ...on(cluster), ...new Set(own.map(({ id }) => id))]);
}

export async function requeueJob(id: string): Promise<void> {
  await slurm("scontrol", ["requeue", id]);
}
