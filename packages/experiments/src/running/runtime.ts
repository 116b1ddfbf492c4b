import { shippedPath } from "@morphgrid/common";
import { type Line, needsWorker, type RunContext, type Runtime, type Step } from "@morphgrid/pipeline";
import {
  describeEvent,
  describeProgress,
  ensurePython,
  inspectPython,
  type JobHooks,
  type PythonInfo,
  Workers,
} from "@morphgrid/trainer";
import { KINDS } from "../steps/kinds.ts";

/** What a command gives to anything that runs steps. */
export type CommandContext = Omit<RunContext, "runtime">;

function hooksOn(line: Line): JobHooks {
  return {
    signal: line.signal,
    onEvent(event) {
      const text = describeEvent(event);
      if (event.event === "progress") line.progress(event.done / event.total, describeProgress(event));
      else if (event.event === "warning") line.say(event.message);
      else if (text) line.log(text);
    },
  };
}

/** Gives the executors morphgrid's steps, and its PyTorch worker. */
export const runtime: Runtime = {
  kinds: KINDS,
  threadScript: shippedPath("dist", "step-thread.js"),
  inspect: (python) => inspectPython(python),
  openWorkers({ python = "python3", threads, checkpointSeconds = 60, hangSeconds = 900 }) {
    const workers = new Workers({ python, threads, checkpointSeconds, hangSeconds });
    return { toolsAt: (place, line) => [workers.at(place), hooksOn(line)], close: () => workers.close() };
  },
};

export async function checkPython(
  steps: readonly Step[],
  { observe }: RunContext,
  withGpus = false,
): Promise<PythonInfo | undefined> {
  if (!steps.some((step) => needsWorker(runtime.kinds, step))) return undefined;
  return inspectPython(await ensurePython((message) => observe({ type: "note", message })), withGpus);
}
