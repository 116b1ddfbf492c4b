import type { Outcome, Outcomes } from "./events.ts";
import type { Graph } from "./planner.ts";
import type { Step } from "./step.ts";

export type StepCounts = Record<"total" | Outcome["status"], number>;

export type Execute = (steps: Step[]) => Promise<Outcomes>;

/** Plans, runs what is known, and plans again while a decision is open. No step is tried twice. */
export class Waves<Plan extends Graph> {
  readonly outcomes: Outcomes = new Map();
  plan: Plan;
  /** What was left to do when the plan was made, provisional steps included. */
  pending: Step[];

  constructor(
    private readonly planAgain: () => Plan,
    private readonly findPending: (plan: Plan) => Step[],
    private readonly signal: AbortSignal,
  ) {
    this.plan = planAgain();
    this.pending = findPending(this.plan);
  }

  /** The steps to start now. One whose input did not get done takes on that outcome instead. */
  startable(): Step[] {
    return this.pending.filter(({ key, inputs, provisional }) => {
      if (provisional || this.outcomes.has(key)) return false;
      const before = Object.values(inputs).map((input) => this.outcomes.get(input)?.status);
      if (before.includes("failed") || before.includes("blocked")) this.outcomes.set(key, { status: "blocked" });
      else if (before.includes("stopped")) this.outcomes.set(key, { status: "stopped" });
      return !this.outcomes.has(key);
    });
  }

  /** Goes on until none of the `wanted` steps can start. */
  async run(execute: Execute, wanted: (step: Step) => boolean = () => true): Promise<void> {
    while (!this.signal.aborted) {
      const steps = this.startable().filter(wanted);
      if (steps.length === 0) return;
      const outcomes = await execute(steps);
      for (const { key } of steps) this.outcomes.set(key, outcomes.get(key) ?? { status: "stopped" });
      if (this.plan.open.length === 0) continue;
      this.plan = this.planAgain();
      this.pending = this.findPending(this.plan);
    }
  }

  /** A step that still awaits a decision shares the fate of the steps that it awaits. */
  count(): StepCounts {
    const seen = new Set([...this.outcomes.values()].map(({ status }) => status));
    const untried = seen.has("submitted")
      ? "submitted"
      : seen.has("failed") && !seen.has("stopped")
        ? "blocked"
        : "stopped";
    const pending = new Set(this.pending.map(({ key }) => key));
    const counts = {
      total: this.plan.steps.length,
      cached: 0,
      ran: 0,
      failed: 0,
      blocked: 0,
      stopped: 0,
      submitted: 0,
    };
    for (const { key } of this.plan.steps)
      counts[this.outcomes.get(key)?.status ?? (pending.has(key) ? untried : "cached")]++;
    return counts;
  }
}
