import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError, Interrupted, shippedPath } from "@morphgrid/common";
import type { Reporter, StepContext, StepResult } from "../steps/step.ts";

export type ThreadMessage =
  { note: string } | { fraction: number } | { result: StepResult } | { failure: string; isInputError: boolean };

/** A thread takes a second to start, so it is used again; but not after a step long enough to have filled its heap. */
const SHORT_STEP_MS = 10_000;
const idle: Worker[] = [];

/** A thread leaves the coordinator free for heartbeats, frees its memory at its end, and cannot outlive us. */
export async function performInThread(
  context: StepContext<unknown>,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<StepResult> {
  const thread = idle.pop() ?? new Worker(shippedPath("dist", "step-thread.js"));
  const started = Date.now();
  let reusable = false;
  try {
    thread.ref();
    thread.postMessage(context);
    for await (const [message] of on(thread, "message", { signal }) as AsyncIterable<[ThreadMessage]>) {
      if ("note" in message) reporter.say(message.note);
      else if ("fraction" in message) reporter.progress(message.fraction);
      else if ("result" in message) {
        reusable = Date.now() - started < SHORT_STEP_MS;
        return message.result;
      } else throw message.isInputError ? new InputError(message.failure) : new Error(message.failure);
    }
    throw new Error("the step's thread ended without a result");
  } catch (error) {
    throw signal.aborted ? new Interrupted() : error;
  } finally {
    if (reusable) {
      thread.unref();
      idle.push(thread);
    } else await thread.terminate();
  }
}
