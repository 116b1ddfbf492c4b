import { setTimeout } from "node:timers/promises";
import { describeError, InputError, plural, tryClaim } from "@morphgrid/common";
import { stepState } from "@morphgrid/store";
import type { Outcomes } from "../events.ts";
import type { RunContext } from "../runtime.ts";
import type { Step } from "../step.ts";
import { cancelJobs, clustersIn, isQueueFull, readQueue } from "./commands.ts";
import { groupIntoJobs } from "./grouping.ts";
import { changeOwners, LAG_POLLS, type Review, reviewJobs } from "./review.ts";
import { type Submitter, submitSteps } from "./submit.ts";

const MAX_SILENT_POLLS = 60;

/** Submits every step at once, with dependencies, so that the jobs need nobody to watch them. */
export class SlurmExecutor {
  readonly outcomes: Outcomes = new Map();
  /** The ids of the jobs that these steps have had. */
  readonly jobs = new Set<string>();
  readonly #started = new Set<string>();
  readonly #lagging = new Map<string, number>();
  /** Steps that wait for room in the queue. */
  #held: Step[] = [];

  constructor(
    private readonly steps: readonly Step[],
    private readonly context: RunContext,
    private readonly submitter: Submitter,
  ) {}

  /** Submits what has no job yet. Jobs from an earlier command are left to go on. */
  submit(): Promise<void> {
    return this.#alone(() => this.#submitMissing());
  }

  /** One command submits at a time, or two would both find that a step has no job. */
  async #alone(work: () => Promise<unknown>): Promise<void> {
    while (!this.context.signal.aborted) {
      const claim = tryClaim(this.context.store.path("slurm", "submitting"));
      if (claim) return void (await work().finally(claim.release));
      await setTimeout(200);
    }
  }

  /** Another command may have submitted some of these steps while they waited. */
  async #topUp(steps: readonly Step[]): Promise<void> {
    const { store } = this.context;
    const taken = new Set(steps.filter(({ key }) => store.hasFiles(key) || store.workspace(key).read("submission")));
    for (const { key } of taken) {
      changeOwners(store, key, (owners) => [...owners, this.submitter.experiment]);
      this.outcomes.set(key, { status: "submitted" });
    }
    await this.#submit(steps.filter((step) => !taken.has(step) && this.#canStillRun(step)));
  }

  /** Whether any job of the user's may yet end. If none can, a full queue will never have room. */
  async #mayMakeRoom(): Promise<boolean> {
    if ([...this.outcomes.values()].some(({ status }) => status === "submitted")) return true;
    const cluster = clustersIn(this.submitter.profile.options ?? []);
    return readQueue(cluster).then(
      (queue) => [...queue.keys()].some(Boolean),
      () => true,
    );
  }

  async #submitMissing(): Promise<void> {
    const { store, observe } = this.context;
    const review = await this.#review(this.steps, 3);
    if (!review) return;
    for (const [key, { id }] of review.active) {
      if (/^\d+$/.test(id)) this.jobs.add(id);
      changeOwners(store, key, (owners) => [...owners, this.submitter.experiment]);
      this.outcomes.set(key, { status: "submitted" });
    }
    const fresh = this.steps.filter(({ key }) => !review.active.has(key) && !store.hasFiles(key));
    const jobs = await this.#submit(fresh);
    const earlier = new Set([...review.active.values()].map(({ id }) => id)).size;
    observe({
      type: "note",
      message: `Submitted ${plural(jobs, "job")} to Slurm${earlier ? `; ${earlier} already there` : ""}.`,
    });
    for (const { key } of this.steps) if (!this.outcomes.has(key)) this.outcomes.set(key, { status: "submitted" });
    if (this.#held.length > 0)
      observe({
        type: "note",
        message: `The queue is full, so ${plural(this.#held.length, "step")} must wait. A "run" without --detach submits them as room is made.`,
      });
  }

  /** What makes sbatch refuse one job nearly always holds for the rest, so it stops at the first refusal. */
  async #submit(steps: readonly Step[]): Promise<number> {
    const { store, observe, signal } = this.context;
    const jobs = groupIntoJobs(this.context.runtime.kinds, steps, this.submitter.profile.runsPerJob);
    this.#held = [];
    for (const [i, job] of jobs.entries()) {
      try {
        if (!signal.aborted) {
          this.jobs.add(await submitSteps(this.context, job, this.submitter));
          for (const { key } of job) this.outcomes.set(key, { status: "submitted" });
          continue;
        }
        for (const { key } of jobs.slice(i).flat()) this.outcomes.set(key, { status: "stopped" });
      } catch (error) {
        if (error instanceof InputError) throw error;
        const rest = jobs.slice(i).flat();
        for (const { key } of rest) this.outcomes.set(key, { status: "blocked" });
        if (isQueueFull(error) && (await this.#mayMakeRoom())) {
          for (const { key } of rest) this.outcomes.set(key, { status: "stopped" });
          this.#held = rest;
          return i;
        }
        this.outcomes.set(job[0].key, { status: "failed", error });
        store.workspace(job[0].key).write("failure", { message: describeError(error) });
        observe({ type: "failed", step: job[0], message: describeError(error) });
      }
      return i;
    }
    return jobs.length;
  }

  /** Waits until every job has ended, or until it is told to stop; the jobs then go on. */
  async wait(): Promise<void> {
    while (true) {
      const open = this.steps.filter(({ key }) => this.outcomes.get(key)?.status === "submitted");
      if (open.length + this.#held.length === 0 || !(await this.#pause())) return;
      const review = await this.#review(open, MAX_SILENT_POLLS, (name) => {
        this.#lagging.set(name, (this.#lagging.get(name) ?? 0) + 1);
        return (this.#lagging.get(name) ?? 0) <= LAG_POLLS;
      });
      if (!review) return;
      const cut = open.filter(({ key }) => review.resumable.includes(key));
      for (const { key, label } of cut) {
        const reason = this.context.store.workspace(key).read("failure")?.message;
        if (reason) this.context.observe({ type: "note", message: `${label}: ${reason}; it will resume in a new job` });
      }
      const again = await this.#withdraw(cut, open, review);
      for (const step of open) if (!again.has(step)) this.#follow(step, review);
      const waiting = new Set([...again, ...this.#held]);
      if (waiting.size > 0) await this.#alone(() => this.#topUp(this.steps.filter((step) => waiting.has(step))));
    }
  }

  /** Gives these steps and all that wait for them, whose jobs name one that has ended, and so could never start. */
  async #withdraw(cut: readonly Step[], open: readonly Step[], { active }: Review): Promise<Set<Step>> {
    const keys = new Set(cut.map(({ key }) => key));
    for (let size = 0; size < keys.size; ) {
      size = keys.size;
      const jobs = new Set([...keys].map((key) => active.get(key)?.id));
      for (const { key, inputs } of open)
        if (
          Object.values(inputs).some((input) => keys.has(input)) ||
          (active.has(key) && jobs.has(active.get(key)?.id))
        )
          keys.add(key);
    }
    await cancelJobs([...keys].flatMap((key) => active.get(key) ?? []));
    for (const key of keys) this.context.store.workspace(key).clear("submission");
    return new Set(open.filter(({ key }) => keys.has(key)));
  }

  /** An input may have failed while the step waited for room. */
  #canStillRun(step: Step): boolean {
    if (!this.#isBlocked(step)) return true;
    this.outcomes.set(step.key, { status: "blocked" });
    this.context.observe({ type: "dropped", step });
    return false;
  }

  #isBlocked({ inputs }: Step): boolean {
    return Object.values(inputs).some((input) =>
      ["failed", "blocked"].includes(this.outcomes.get(input)?.status ?? ""),
    );
  }

  async #pause(): Promise<boolean> {
    return setTimeout(this.submitter.profile.pollSeconds * 1000, true, { signal: this.context.signal }).catch(
      () => false,
    );
  }

  /** A controller that is busy or restarting says nothing about the jobs, so ask again. */
  async #review(
    steps: readonly Step[],
    tries: number,
    mayLag?: (name: string) => boolean,
  ): Promise<Review | undefined> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await reviewJobs(
          this.context.store,
          steps.map(({ key }) => key),
          { cancelHopeless: true, mayLag },
        );
      } catch (error) {
        if (error instanceof InputError) throw error;
        if (attempt === tries)
          throw new Error(`Slurm does not answer (${describeError(error)}). Submitted jobs are left as they are.`);
        if (!(await this.#pause())) return undefined;
      }
    }
  }

  #follow(step: Step, { active }: Review): void {
    const { store, observe } = this.context;
    const { key } = step;
    const workspace = store.workspace(key);
    if (store.hasFiles(key)) {
      this.outcomes.set(key, { status: "ran" });
      const { seconds = 0, summary } = store.manifest(key) ?? {};
      observe({ type: "finished", step, seconds, summary });
    } else if (active.has(key) || workspace.read("submission")) {
      if (stepState(store, key).status !== "running") return;
      if (!this.#started.has(key)) observe({ type: "started", step });
      this.#started.add(key);
      const progress = workspace.read("progress");
      if (progress) observe({ type: "progress", step, ...progress });
    } else {
      const blocked = this.#isBlocked(step);
      const message = blocked ? undefined : workspace.read("failure")?.message;
      // Slurm cancels the jobs behind a failed one. That is not a second failure.
      if (blocked) workspace.clear("failure");
      this.outcomes.set(
        key,
        message ? { status: "failed", error: new Error(message) } : { status: blocked ? "blocked" : "stopped" },
      );
      observe(message ? { type: "failed", step, message } : { type: "dropped", step });
    }
  }
}
