import { readFileSync } from "node:fs";
import { groupBy, ifPresent } from "@morphgrid/common";
import type { Store } from "@morphgrid/store";
import { accountedState, cancelJobs, type QueueEntry, readQueue } from "./commands.ts";
import { jobLog } from "./submit.ts";

/** The states in which a job has ended, from squeue's manual. Every other one means that it goes on. */
const ENDINGS: Record<string, string> = {
  BOOT_FAIL: "could not start on its node",
  CANCELLED: "was cancelled",
  COMPLETED: "ended without results",
  DEADLINE: "missed its deadline",
  FAILED: "failed",
  NODE_FAIL: "lost its node",
  OUT_OF_MEMORY: "ran out of memory; raise memory in the profile",
  PREEMPTED: "was pre-empted",
  TIMEOUT: "reached its time limit",
  UNKNOWN: "left the queue without results",
};
/** Endings that are no fault of the job's. One that reached its time limit is also resumed, if it had made progress. */
const INTERRUPTIONS = ["NODE_FAIL", "PREEMPTED"];
/** Reasons for which a pending job would wait for ever. */
const HOPELESS = /^(DependencyNeverSatisfied|InvalidAccount|JobHoldMaxRequeue|launch.failed.requeued.held)/;
/** The same, but only in the partition that Slurm tried last. A job with several may yet start in another. */
const HOPELESS_IN_PARTITION =
  /^(Partition(TimeLimit|NodeLimit|Config)|BadConstraints|InvalidQOS|(QOS|Assoc)(Max\w+PerJob\w*|Min\w+))/;
/** How long a job may be missing from the queue because sbatch has not answered yet. */
const SUBMITTING_MS = 130_000;
/** With the default polling, a minute: as long as NFS may hide a new folder. */
export const LAG_POLLS = 6;

export interface Review {
  /** The entry of each step's job, where that job goes on. */
  active: Map<string, QueueEntry>;
  /** Steps whose job was cut short, and that a new one would take further. */
  resumable: string[];
}

export interface ReviewOptions {
  /** Whether to cancel the jobs that can never start. Only `run` does. */
  cancelHopeless?: boolean;
  /** Whether a job that seems to have succeeded gets more time for NFS to show its files. */
  mayLag?(name: string): boolean;
}

function canNeverStart({ state, reason, partitions }: QueueEntry): boolean {
  return (
    state === "PENDING" && (HOPELESS.test(reason) || (partitions.length === 1 && HOPELESS_IN_PARTITION.test(reason)))
  );
}

/**
 * Asks Slurm about the jobs of these steps. Where a job has
 * ended, its first unfinished step is marked as failed, with the reason. Results come from the
 * step folders alone, never from exit codes. If Slurm does not answer, this throws and marks nothing.
 */
export async function reviewJobs(
  store: Store,
  keys: readonly string[],
  { cancelHopeless, mayLag = () => false }: ReviewOptions = {},
): Promise<Review> {
  const review: Review = { active: new Map(), resumable: [] };
  const submissions = keys.flatMap((key) => {
    const submission = store.hasFiles(key) ? undefined : store.workspace(key).read("submission");
    return submission ? [{ key, ...submission }] : [];
  });
  if (submissions.length === 0) return review;
  const queue = new Map<string, QueueEntry>();
  for (const cluster of new Set(submissions.map((submission) => submission.cluster)))
    for (const [name, entry] of await readQueue(cluster)) queue.set(name, entry);
  for (const [name, steps] of groupBy(
    submissions.sort((a, b) => a.position - b.position),
    (submission) => submission.name,
  )) {
    const entry = queue.get(name);
    const { submitted, cluster, id = entry?.id } = steps[0];
    const hopeless = cancelHopeless && entry && canNeverStart(entry);
    const state = entry?.state ?? (id && (await accountedState({ id, cluster }))) ?? "UNKNOWN";
    const waiting = id
      ? ["COMPLETED", "UNKNOWN"].includes(state) && mayLag(name)
      : Date.now() - submitted < SUBMITTING_MS;
    if (hopeless) await cancelJobs([entry]);
    else if (waiting || !(state in ENDINGS)) {
      for (const { key } of steps)
        review.active.set(key, entry ?? { id: id ?? name, cluster, state, reason: "", partitions: [] });
      continue;
    }
    const unfinished = steps.map(({ key }) => key).filter((key) => !store.hasFiles(key));
    if (unfinished.length === 0) continue;
    const workspaces = unfinished.map((key) => store.workspace(key));
    if (!workspaces.some((workspace) => workspace.read("failure")) || state === "OUT_OF_MEMORY") {
      const lastWords =
        state === "FAILED" && ifPresent(() => readFileSync(jobLog(store, name), "utf8").trim().split("\n").at(-1));
      const cause = hopeless ? `can never start (${entry.reason})` : `${ENDINGS[state]} (${state})`;
      workspaces[0].write("failure", {
        message: `Slurm job ${id ?? name} ${cause}${lastWords ? `: ${lastWords}` : ""}`,
      });
      const startsLater = steps.some(({ key, position }) => key === unfinished[0] && position > 0);
      const progressed = startsLater || workspaces[0].lastSaved() > submitted;
      if (INTERRUPTIONS.includes(state) || (state === "TIMEOUT" && progressed)) review.resumable.push(...unfinished);
    }
    for (const workspace of workspaces) workspace.clear("submission");
  }
  return review;
}

export function changeOwners(store: Store, key: string, change: (owners: string[]) => string[]): void {
  const submission = store.workspace(key).read("submission");
  const owners = [...new Set(change(submission?.owners ?? []))];
  if (submission) store.workspace(key).write("submission", { ...submission, owners });
}

/**
 * Cancels the jobs that any version of an experiment submitted, but for those that another
 * experiment waits for. Returns how many. Their checkpoints stay.
 */
export async function cancelSubmissions(store: Store, experiment: string): Promise<number> {
  const ours = store.keys("work").filter((key) => store.workspace(key).read("submission")?.owners.includes(experiment));
  const { active } = await reviewJobs(store, ours);
  const owned = (key: string): boolean =>
    store
      .workspace(key)
      .read("submission")
      ?.owners.some((name) => name !== experiment) ?? false;
  const spared = new Set([...active].filter(([key]) => owned(key)).map(([, { id }]) => id));
  const jobs = [...active.values()].filter(({ id }) => /^\d+$/.test(id) && !spared.has(id));
  await cancelJobs(jobs);
  for (const [key, { id }] of active) {
    if (spared.has(id)) changeOwners(store, key, (owners) => owners.filter((name) => name !== experiment));
    else store.workspace(key).clear("submission");
  }
  return new Set(jobs.map(({ id }) => id)).size;
}
