// The entry point of a thread that performs one text step.
import { parentPort, workerData } from "node:worker_threads";
import { describeError, InputError } from "@morphgrid/common";
import { kindOfStep } from "../steps/kinds.ts";
import type { StepContext, TextKind } from "../steps/step.ts";
import type { ThreadReply } from "./thread.ts";

const context = workerData as StepContext<Record<string, unknown>>;
const reply: ThreadReply = await (kindOfStep(context.step) as TextKind<unknown>).perform(context).then(
  (result) => ({ result }),
  (error) => ({ message: describeError(error), isInputError: error instanceof InputError }),
);
parentPort?.postMessage(reply);
