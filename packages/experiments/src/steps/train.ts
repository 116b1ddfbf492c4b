import { rmSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, readJson } from "@morphgrid/common";
import {
  CHECKPOINT_FOLDER,
  RESULT_FILE,
  type TrainingJob,
  type TrainingResult,
  writeTrainingJob,
} from "@morphgrid/trainer";
import type { StepResult, WorkerKind } from "./step.ts";

export function describeTraining({ curve, seconds, ...facts }: TrainingResult): StepResult {
  const epochs = `${facts.stoppedEarly ? "stopped early after " : ""}${Number(facts.epochs.toFixed(2))} epochs`;
  const summary = `${epochs}, dev loss ${facts.devLoss.toFixed(2)}${facts.stillImproving ? ", still improving" : ""}`;
  return { facts, curve: curve.map((point) => ({ ...point })), seconds, summary };
}

export const train: WorkerKind<TrainingJob> = {
  version: 1,
  portable: false,
  runsIn: "worker",
  resumes: true,
  async perform({ step, inputs, out }, runJob, hooks) {
    // An earlier attempt may have been killed between the worker's end and publishing.
    let result = ifPresent(() => readJson<TrainingResult>(join(out, RESULT_FILE)));
    if (!result) {
      writeTrainingJob(out, inputs.encode, step.settings);
      result = await runJob<TrainingResult>(out, hooks);
    }
    for (const name of ["job.json", CHECKPOINT_FOLDER]) rmSync(join(out, name), { recursive: true, force: true });
    return describeTraining(result);
  },
};
