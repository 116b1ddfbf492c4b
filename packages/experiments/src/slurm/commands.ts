import { InputError } from "@morphgrid/common";
import { execa } from "execa";

const TIMEOUT_MS = 120_000;

export interface QueueEntry {
  id: string;
  state: string;
  /** Why a pending job has not started. */
  reason: string;
}

async function slurm(command: string, args: readonly string[], input = ""): Promise<string> {
  const result = await execa(command, args, { input, reject: false, timeout: TIMEOUT_MS, cleanup: false });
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

/** Returns the job's id. */
export async function submitJob(options: readonly string[], script: string): Promise<string> {
  const reply = await slurm("sbatch", ["--parsable", ...options], script);
  const id = /^(\d+)(;.*)?$/m.exec(reply)?.[1];
  if (!id) throw new Error(`sbatch gave no job id: ${reply}`);
  return id;
}

/** The user's jobs by name, with those that ended in the last few minutes. */
export async function readQueue(): Promise<Map<string, QueueEntry>> {
  const reply = await slurm("squeue", ["--me", "--all", "--noheader", "--states=all", "--format=%i|%T|%j|%r"]);
  const rows = reply.split("\n").map((line) => line.trim().split("|"));
  return new Map(rows.map(([id, state, name, reason]) => [name, { id, state, reason }]));
}

/** How a job that has left the queue ended. Not every cluster keeps accounts. */
export async function accountedState(id: string): Promise<string | undefined> {
  const args = [`--jobs=${id}`, "--noheader", "--parsable2", "--format=State"];
  const reply = await slurm("sacct", args).catch(() => "");
  // One line for the job, then one for each of its steps. "CANCELLED by 1000" names who did it.
  const states = reply.split("\n").map((line) => line.split(" ")[0]);
  return states.find((state) => state === "OUT_OF_MEMORY") ?? (states[0] || undefined);
}

export async function cancelJobs(ids: readonly string[]): Promise<void> {
  if (ids.length > 0) await slurm("scancel", ["--quiet", ...ids]);
}

export async function requeueJob(id: string): Promise<void> {
  await slurm("scontrol", ["requeue", id]);
}
