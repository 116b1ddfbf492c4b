import { rmSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson, describeError, ifPresent, plural, readJson } from "@morphgrid/common";
import { type Key, type Step, type StepResult, versionOf } from "@morphgrid/pipeline";
import { CHECKPOINT_FOLDER, kindOf, type Store } from "@morphgrid/store";
import {
  RESULT_FILE,
  STATE_FILE,
  TRANSLATORS,
  type TrainingJob,
  type TrainingResult,
  WORD_MODELS,
  withoutStopping,
  writeTrainingJob,
} from "@morphgrid/trainer";
import type { WorkerKind } from "../steps/step.ts";

export function describeTraining({ curve, seconds, ...facts }: TrainingResult): StepResult {
  const ending = facts.paused ? "paused after " : facts.stillImproving ? "stopped early after " : "converged after ";
  const epochs = `${facts.stoppedEarly ? ending : ""}${plural(Number(facts.epochs.toFixed(1)), "epoch")}`;
  const summary = [
    epochs,
    `dev score ${facts.devScore.toFixed(1)}`,
    `dev loss ${facts.devLoss.toFixed(2)}`,
    facts.devTagAccuracy !== undefined && `tag accuracy ${facts.devTagAccuracy.toFixed(3)}`,
    facts.stillImproving && !facts.paused && "still improving",
    facts.collapsed && "collapsed",
  ]
    .filter(Boolean)
    .join(", ");
  return { facts, curve: curve.map((point) => ({ ...point })), seconds, summary };
}

/** An earlier attempt may have been killed between the worker's end and publishing, and then nothing is left to train. */
export async function trainOnce<Result>(out: string, train: () => Promise<Result>): Promise<Result> {
  const result = ifPresent(() => readJson<Result>(join(out, RESULT_FILE))) ?? (await train());
  for (const name of ["job.json", "data", "inherited.npy", CHECKPOINT_FOLDER])
    rmSync(join(out, name), { recursive: true, force: true });
  return result;
}

/** The folders of finished runs that differ from this one only in when they stop. */
function findShorter(step: Step<TrainingJob>, store: Store): string[] {
  if (step.settings.round || step.settings.training.schedule === "linear") return [];
  const lineage = ({ settings, inputs }: Pick<Step<TrainingJob>, "settings" | "inputs">): string =>
    canonicalJson([{ ...settings, pause: undefined, training: withoutStopping(settings.training) }, inputs]);
  const ours = lineage(step);
  return store.keys("steps").flatMap((key) => {
    const other = kindOf(key) === "train" ? store.manifest(key) : undefined;
    if (other?.version !== versionOf({ train }, "train", step.settings)) return [];
    return lineage({ ...other, settings: other.settings as unknown as TrainingJob }) === ours ? store.folder(key) : [];
  });
}

/** A model with so many weights outside its embeddings keeps a modern card busy. */
const LARGE_MODEL_WEIGHTS = 15e6;

export function weightsOf({
  encoderLayers,
  decoderLayers,
  width,
  feedForward,
  activation,
}: TrainingJob["model"]): number {
  const attention = 4 * width * (encoderLayers + 2 * decoderLayers);
  const inner = (activation === "swiglu" ? 3 : 2) * feedForward * (encoderLayers + decoderLayers);
  return width * (attention + inner);
}

/** The worker's words for a loss that is no longer a number. */
const DIVERGED = / became -?(nan|inf) at update /;

interface TrainInputs {
  encode: Key<"encode" | "spell" | "adapt">;
  /** In a curriculum: the round before, and the weights of the pairs for this one. */
  previous?: Key<"train">;
  review?: Key<"review">;
  /** The model that it starts from. */
  parent?: Key<"train">;
}

export const train: WorkerKind<TrainingJob, TrainInputs> = {
  version: 2,
  changed: "models are stronger, train to convergence, and are chosen by the metric on dev",
  // Kinds without a variant are all the plain translator.
  method: ({ task, variant }) => (task ? WORD_MODELS : TRANSLATORS)[variant?.kind ?? "subwords"],
  portable: false,
  spareFiles: [STATE_FILE],
  runsIn: "worker",
  resumes: true,
  fillsGpu: ({ task, model }) => task === "trainPretrained" || weightsOf(model) >= LARGE_MODEL_WEIGHTS,
  // The rounds of a curriculum wait for one another.
  sharesJob: ({ round }) => !round,
  async perform({ step, inputs, out, store }, runJob, hooks) {
    const result = await trainOnce(out, () => {
      const { encode: data, previous, review: weights, parent } = inputs;
      writeTrainingJob(out, { data, previous, weights, parent, shorter: findShorter(step, store) }, step.settings);
      return runJob<TrainingResult>(out, hooks).catch((error) => {
        // For a trial that is an answer, and one that would be the same again.
        if (step.settings.pause !== undefined && DIVERGED.test(describeError(error))) return undefined;
        throw error;
      });
    });
    if (!result) return { facts: { diverged: true }, summary: "diverged" };
    // A round's result counts the time of the rounds before it too.
    const earlier = inputs.previous ? readJson<TrainingResult>(join(inputs.previous, RESULT_FILE)).seconds : 0;
    return describeTraining({ ...result, seconds: result.seconds - earlier });
  },
};
