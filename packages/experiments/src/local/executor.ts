import { setTimeout } from "node:timers/promises";
import { describeError } from "@morphgrid/common";
import { Workers } from "@morphgrid/trainer";
import type { Outcome, Outcomes } from "../events.ts";
import type { Step } from "../steps/step.ts";
import { type AttemptContext, attemptStep } from "./attempt.ts";
import type { Resources } from "./resources.ts";

export interface WorkerSettings {
  /** Only steps for the worker need it. */
  python?: string;
  checkpointSeconds?: number;
  hangSeconds?: number;
}

const POLL_MS = 300;

/**
 * Runs steps on this machine, each as soon as its inputs are there and a place is free. A failure
 * blocks only what depends on it. A step that another process holds is waited for.
 */
export async function executeLocally(
  steps: readonly Step[],
  context: AttemptContext,
  resources: Resources,
  { python = "python3", checkpointSeconds = 60, hangSeconds = 900 }: WorkerSettings = {},
): Promise<Outcomes> {
  const { store, signal, observe } = context;
  const workers = new Workers({ python, threads: resources.threads, checkpointSeconds, hangSeconds });
  const ours = new Set(steps.map((step) => step.key));
  const outcomes: Outcomes = new Map();
  const running = new Set<Promise<void>>();
  const heldElsewhere = new Set<string>();

  function settle(step: Step, outcome: Outcome): true {
    outcomes.set(step.key, outcome);
    observe(
      outcome.status === "failed"
        ? { type: "failed", step, message: describeError(outcome.error) }
        : { type: "dropped", step },
    );
    return true;
  }

  /** Whether the step has left the queue. */
  function tryToStart(step: Step): boolean {
    const inputs = Object.values(step.inputs)
      .filter((key) => ours.has(key))
      .map((key) => outcomes.get(key)?.status);
    if (inputs.includes("failed") || inputs.includes("blocked")) return settle(step, { status: "blocked" });
    if (inputs.includes("stopped")) return settle(step, { status: "stopped" });
    if (inputs.includes(undefined)) return false;
    const place = resources.acquire(step);
    if (!place) return false;
    try {
      const claim = store.hasFiles(step.key) ? undefined : store.workspace(step.key).claim();
      // The last holder may have published just before we claimed.
      if (claim && !store.hasFiles(step.key)) {
        const attempt = attemptStep(step, claim, context, workers.at(place)).then((outcome) => {
          outcomes.set(step.key, outcome);
          running.delete(attempt);
          place.release();
          claim.release();
        });
        running.add(attempt);
        return true;
      }
      claim?.release();
    } catch (error) {
      place.release();
      return settle(step, { status: "failed", error });
    }
    place.release();
    if (store.hasFiles(step.key)) return settle(step, { status: "cached" });
    if (!heldElsewhere.has(step.key))
      observe({ type: "note", message: `${step.label}: another process is doing this` });
    heldElsewhere.add(step.key);
    return false;
  }

  let queue = [...steps];
  while (!signal.aborted) {
    queue = queue.filter((step) => !tryToStart(step));
    if (queue.length === 0) break;
    await Promise.race([...running, ...(heldElsewhere.size > 0 ? [setTimeout(POLL_MS)] : [])]);
  }
  await Promise.all(running);
  await workers.close();
  for (const step of queue) outcomes.set(step.key, { status: "stopped" });
  return outcomes;
}
