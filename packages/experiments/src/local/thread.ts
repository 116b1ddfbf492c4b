import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError, Interrupted, shippedPath } from "@morphgrid/common";
import type { Reporter, StepContext, StepResult } from "../steps/step.ts";

export type ThreadMessage =
  { note: string } | { fraction: number } | { result: StepResult } | { failure: string; isInputError: boolean };

/** A thread leaves the coordinator free for heartbeats, frees its memory at its end, and cannot outlive us. */
export async function performInThread(
  context: StepContext<unknown>,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<StepResult> {
  const thread = new Worker(shippedPath("dist", "step-thread.js"), { workerData: context });
  try {
    for await (const [message] of on(thread, "message", { signal }) as AsyncIterable<[ThreadMessage]>) {
      if ("note" in message) reporter.say(message.note);
      else if ("fraction" in message) reporter.progress(message.fraction);
      else if ("result" in message) return message.result;
      else throw message.isInputError ? new InputError(message.failure) : new Error(message.failure);
    }
    throw new Error("the step's thread ended without a result");
  } catch (error) {
    throw signal.aborted ? new Interrupted() : error;
  } finally {
    await thread.terminate();
  }
}
