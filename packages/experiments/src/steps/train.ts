import { rmSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, plural, readJson } from "@morphgrid/common";
import {
  CHECKPOINT_FOLDER,
  RESULT_FILE,
  type TrainingJob,
  type TrainingResult,
  writeTrainingJob,
} from "@morphgrid/trainer";
import type { StepResult, WorkerKind } from "./step.ts";

export function describeTraining({ curve, seconds, ...facts }: TrainingResult): StepResult {
  const epochs = `${facts.stoppedEarly ? "stopped early after " : ""}${plural(Number(facts.epochs.toFixed(2)), "epoch")}`;
  const tags = facts.devTagAccuracy === undefined ? "" : `, tag accuracy ${facts.devTagAccuracy.toFixed(3)}`;
  const summary = `${epochs}, dev loss ${facts.devLoss.toFixed(2)}${tags}${facts.stillImproving ? ", still improving" : ""}${facts.collapsed ? ", collapsed" : ""}`;
  return { facts, curve: curve.map((point) => ({ ...point })), seconds, summary };
}

/** An earlier attempt may have been killed between the worker's end and publishing, and then nothing is left to train. */
export async function trainOnce<Result>(out: string, train: () => Promise<Result>): Promise<Result> {
  const result = ifPresent(() => readJson<Result>(join(out, RESULT_FILE))) ?? (await train());
  for (const name of ["job.json", "data", CHECKPOINT_FOLDER]) rmSync(join(out, name), { recursive: true, force: true });
  return result;
}

export const train: WorkerKind<TrainingJob> = {
  version: 1,
  portable: false,
  runsIn: "worker",
  resumes: true,
  async perform({ step, inputs, out }, runJob, hooks) {
    const result = await trainOnce(out, () => {
      writeTrainingJob(out, { data: inputs.encode, previous: inputs.previous, weights: inputs.review }, step.settings);
      return runJob<TrainingResult>(out, hooks);
    });
    // A round's result counts the time of the rounds before it too.
    const earlier = inputs.previous ? readJson<TrainingResult>(join(inputs.previous, RESULT_FILE)).seconds : 0;
    return describeTraining({ ...result, seconds: result.seconds - earlier });
  },
};
