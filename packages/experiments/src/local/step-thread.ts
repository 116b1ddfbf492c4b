// The entry point of a thread that performs one text step.
import { parentPort, workerData } from "node:worker_threads";
import { describeError, InputError } from "@morphgrid/common";
import { kindOfStep } from "../steps/kinds.ts";
import type { Reporter, StepContext, TextKind } from "../steps/step.ts";
import type { ThreadMessage } from "./thread.ts";

const context = workerData as StepContext<Record<string, unknown>>;
const send = (message: ThreadMessage): void => parentPort?.postMessage(message);
let reported = 0;
const reporter: Reporter = {
  say: (note) => send({ note }),
  progress(fraction) {
    if (Math.abs(fraction - reported) < 0.01) return;
    reported = fraction;
    send({ fraction });
  },
};
await (kindOfStep(context.step) as TextKind<unknown>).perform(context, reporter).then(
  (result) => send({ result }),
  (error) => send({ failure: describeError(error), isInputError: error instanceof InputError }),
);
