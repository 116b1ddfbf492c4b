import { setTimeout } from "node:timers/promises";
import { describeError } from "@morphgrid/common";
import type { Outcome, Outcomes } from "../events.ts";
import type { RunContext, WorkerSettings } from "../runtime.ts";
import type { Step } from "../step.ts";
import { attemptStep } from "./attempt.ts";
import type { Resources } from "./resources.ts";

const POLL_MS = 300;

/**
 * Runs steps on this machine, each as soon as its inputs are there and a place is free. A failure
 * blocks only what depends on it. A step that another process holds is waited for.
 */
export async function executeLocally(
  steps: readonly Step[],
  context: RunContext,
  resources: Resources,
  settings: WorkerSettings = {},
): Promise<Outcomes> {
  const { runtime, store, signal, observe } = context;
  const workers = runtime.openWorkers({ ...settings, threads: resources.threads });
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
    const place = resources.acquire(runtime.kinds, step);
    if (!place) return false;
    try {
      const claim = store.hasFiles(step.key) ? undefined : store.workspace(step.key).claim();
      // The last holder may have published just before we claimed.
      if (claim && !store.hasFiles(step.key)) {
        const attempt = attemptStep(step, claim, context, (line) => workers.toolsAt(place, line)).then((outcome) => {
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
