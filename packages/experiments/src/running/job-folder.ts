import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { hashFile, InputError, ifPresent, listFolder, readJson } from "@morphgrid/common";
import { publishStep, type Step, stepKey } from "@morphgrid/pipeline";
import { type RunRecord, type Store, updateDatabase } from "@morphgrid/store";
import {
  CODEC_FILE,
  MODEL_FILE,
  RESULT_FILE,
  STATE_FILE,
  type TrainingResult,
  workerPath,
  writeTrainingJob,
} from "@morphgrid/trainer";
import type { Experiment } from "../config/load.ts";
import type { Plan } from "../plan.ts";
import { findRun } from "../records/find.ts";
import { recordVersion } from "../records/record.ts";
import { settingsOf } from "../steps/kinds.ts";
import { describeTraining } from "../systems/train.ts";
import { prepareSteps } from "./prepare-steps.ts";
import { type CommandContext, runtime } from "./runtime.ts";

/** Writes all that a run needs to train on a machine without Node: its job, its data and the worker. */
export async function writeJobFolder(
  experiment: Experiment,
  given: string,
  folder: string,
  context: CommandContext,
): Promise<void> {
  if (listFolder(folder).length > 0) throw new InputError(`${folder} is not empty.`);
  function choose({ record }: Plan): RunRecord {
    const run = findRun(record.runs, given);
    if (run.steps.train?.startsWith("trainToolkit")) throw new InputError(`${run.name} is trained by another toolkit.`);
    if (!run.steps.train || run.steps.train === run.steps.encode) throw new InputError(`${run.name} trains no model.`);
    if (run.tuned === null)
      throw new InputError(`${run.name} waits for the trials of tune, which need morphgrid between them.`);
    if (run.steps.round1)
      throw new InputError(`${run.name} has a curriculum, whose rounds need morphgrid between them.`);
    return run;
  }
  const { store } = context;
  const plan = await prepareSteps(
    experiment,
    (own) => [choose(own).steps.encode, choose(own).steps.parent ?? []].flat(),
    context,
  );
  const run = choose(plan);
  recordVersion(plan.record, context);
  const step = plan.steps.find(({ key }) => key === run.steps.train) as Step;
  const data = join(folder, "data");
  cpSync(store.folder(run.steps.encode), data, { recursive: true });
  cpSync(workerPath("morphgrid_worker"), join(folder, "morphgrid_worker"), {
    recursive: true,
    filter: (path) => !path.includes("__pycache__"),
  });
  const parent = run.steps.parent && join(folder, "parent");
  for (const name of parent ? [MODEL_FILE, CODEC_FILE] : [])
    cpSync(join(store.folder(run.steps.parent), name), join(parent, name));
  writeTrainingJob(folder, { data, parent: parent || undefined }, settingsOf("train", step), {
    step: { key: step.key, inputs: step.inputs, label: step.label },
  });
}

/** Takes the model from a finished job folder into the store. Returns its step's label. */
export async function collectJobFolder(folder: string, store: Store): Promise<string> {
  const job = ifPresent(() => readJson<Record<string, unknown> & { step?: Step }>(join(folder, "job.json")));
  if (!job?.step) throw new InputError(`${folder} was not written by "morphgrid job write".`);
  const missing = [RESULT_FILE, MODEL_FILE, CODEC_FILE].find((name) => !existsSync(join(folder, name)));
  if (missing) throw new InputError(`${folder} has no ${missing}: its training has not finished.`);
  const step: Step = {
    ...job.step,
    kind: "train",
    settings: {
      task: job.task === "train" ? undefined : job.task,
      ...Object.fromEntries(
        ["model", "variant", "training", "tagging", "metric", "seed"].map((key) => [key, job[key]]),
      ),
    },
  };
  if (stepKey(runtime.kinds, "train", step.settings, step.inputs) !== step.key) {
    throw new InputError(`${join(folder, "job.json")} was changed, or is from another version of morphgrid.`);
  }
  const result = readJson<TrainingResult>(join(folder, RESULT_FILE));
  if ((await hashFile(join(folder, MODEL_FILE))) !== result.modelSha256) {
    throw new InputError(`${join(folder, MODEL_FILE)} is damaged. Copy it again.`);
  }
  store.create();
  const out = store.scratch();
  for (const name of [RESULT_FILE, MODEL_FILE, CODEC_FILE, STATE_FILE])
    ifPresent(() => cpSync(join(folder, name), join(out, name)));
  await publishStep({ runtime, store }, step, out, describeTraining(result));
  updateDatabase(store);
  return step.label;
}
