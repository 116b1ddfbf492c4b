import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError, Interrupted, shippedPath } from "@morphgrid/common";
import type { StepContext, StepResult } from "../steps/step.ts";

export type ThreadReply = { result: StepResult } | { message: string; isInputError: boolean };

/** A thread leaves the coordinator free for heartbeats, frees its memory at its end, and cannot outlive us. */
export async function performInThread(context: StepContext<unknown>, signal: AbortSignal): Promise<StepResult> {
  const thread = new Worker(shippedPath("dist", "step-thread.js"), { workerData: context });
  try {
    const [reply] = (await once(thread, "message", { signal })) as [ThreadReply];
    if ("result" in reply) return reply.result;
    throw reply.isInputError ? new InputError(reply.message) : new Error(reply.message);
  } catch (error) {
    throw signal.aborted ? new Interrupted() : error;
  } finally {
    await thread.terminate();
  }
}
