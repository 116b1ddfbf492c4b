import { on } from "node:events";
import { parentPort, Worker } from "node:worker_threads";
import { describeError, InputError, Interrupted } from "@morphgrid/common";
import type { Catalogue } from "../kinds.ts";
import type { Line } from "../runtime.ts";
import type { Reporter, StepContext, StepResult, ThreadKind } from "../step.ts";

type ThreadMessage =
  { note: string } | { fraction: number } | { result: StepResult } | { failure: string; isInputError: boolean };

/** A thread takes a second to start, so it is used again; but not after a step long enough to have filled its heap. */
const SHORT_STEP_MS = 10_000;
const idle: Worker[] = [];

/** A thread leaves the coordinator free for heartbeats, frees its memory at its end, and cannot outlive us. */
export async function performInThread(
  script: string,
  context: StepContext<unknown, unknown>,
  { signal, ...reporter }: Line,
): Promise<StepResult> {
  const thread = idle.pop() ?? new Worker(script);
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

/** What such a thread does: it performs steps, one at a time. */
export function serveSteps(kinds: Catalogue): void {
  const send = (message: ThreadMessage): void => parentPort?.postMessage(message);

  parentPort?.on("message", async (context: StepContext<unknown, unknown>) => {
    let reported = 0;
    const reporter: Reporter = {
      say: (note) => send({ note }),
      progress(fraction) {
        if (Math.abs(fraction - reported) < 0.01) return;
        reported = fraction;
        send({ fraction });
      },
    };
    await (kinds[context.step.kind] as ThreadKind<unknown, unknown>).perform(context, reporter).then(
      (result) => send({ result }),
      (error) => send({ failure: describeError(error), isInputError: error instanceof InputError }),
    );
  });
}
