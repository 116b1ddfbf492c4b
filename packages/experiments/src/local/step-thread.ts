// The entry point of a thread that performs text steps, one at a time.
import { parentPort } from "node:worker_threads";
import { describeError, InputError } from "@morphgrid/common";
import { kindOfStep } from "../steps/kinds.ts";
import type { Reporter, StepContext, TextKind } from "../steps/step.ts";
import type { ThreadMessage } from "./thread.ts";

const send = (message: ThreadMessage): void => parentPort?.postMessage(message);

parentPort?.on("message", async (context: StepContext<Record<string, unknown>>) => {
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
});
