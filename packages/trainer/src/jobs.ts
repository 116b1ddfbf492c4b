import { copyFileSync, mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { mapValues, writeJson } from "@morphgrid/common";
import type { TagLearning } from "@morphgrid/tagging";
import { CODEC_FILE, findInherited } from "./codec.ts";
import type { ModelDescription } from "./models.ts";
import { writeNpy } from "./npy.ts";
import type { TrainingSettings } from "./settings.ts";
import type { CurvePoint, WorkerEvent } from "./worker-process.ts";

export const MODEL_FILE = "model.safetensors";
export const RESULT_FILE = "result.json";
/** What a longer run, or the next round of a curriculum, goes on from. */
export const STATE_FILE = "state.safetensors";
const JOB_FORMAT = 2;
/** The worker reads this as a sentence weight of 1. */
const UNIT_WEIGHT = 1000;

export interface TrainingJob extends ModelDescription {
  /** What the worker is to train, if not a translator. */
  task?: string;
  training: TrainingSettings;
  /** What a translator's dev score measures: `bleu`, `bleu-characters`, or any kind of chrF. */
  metric?: string;
  seed: number;
  tagging?: TagLearning;
  /** Which part of a curriculum's training this is, from 1. */
  round?: { index: number; of: number };
  /** For a trial: it stops to be compared with others, after so many doublings of the least that any run trains. */
  pause?: number;
}

export interface Platform {
  torch: string;
  device: string;
  precision: string;
  threads: number;
}

export interface TrainingResult extends Platform {
  modelSha256: string;
  /** It stopped at its `pause`, and would have gone on. */
  paused?: true;
  parameters: number;
  updates: number;
  epochs: number;
  stoppedEarly: boolean;
  stillImproving: boolean;
  /** The points that doubling the training would add on dev, unless the run was too short to tell. */
  expectedGain?: number;
  bestUpdate: number;
  averaged: number;
  devScore: number;
  devLoss: number;
  devTagAccuracy?: number;
  /** Set if a latent variable says nothing about the words. */
  collapsed?: true;
  targetTokens: number;
  /** Over all attempts, if the run was resumed. */
  seconds: number;
  batchingSeconds: number;
  validationSeconds: number;
  curve: CurvePoint[];
}

export function writeJob(folder: string, spec: { task: string; [key: string]: unknown }): void {
  writeJson(join(folder, "job.json"), { format: JOB_FORMAT, ...spec });
}

export function writeSentenceWeights(folder: string, weights: readonly number[]): void {
  writeNpy(
    folder,
    "weights",
    Int32Array.from(weights, (weight) => Math.round(weight * UNIT_WEIGHT)),
  );
}

export interface TrainingFolders {
  /** An encoded corpus. */
  data: string;
  /** In a curriculum: the round before, and the sentence weights for this one. */
  previous?: string;
  weights?: string;
  /** The model to start from. */
  parent?: string;
  /** Finished runs that differ from this one only in when they stop. It goes on from one if it can. */
  shorter?: string[];
}

/** Once its job has run, the folder is a model: weights and a codec. */
export function writeTrainingJob(folder: string, inputs: TrainingFolders, job: TrainingJob, extra: object = {}): void {
  mkdirSync(folder, { recursive: true });
  copyFileSync(join(inputs.data, CODEC_FILE), join(folder, CODEC_FILE));
  const relate = (path: string): string => relative(folder, path);
  const { data, previous, weights, parent, shorter } = inputs;
  if (parent) writeNpy(folder, "inherited", findInherited(data, parent));
  const paths = {
    ...mapValues({ data, previous, weights, parent }, (path) => path && relate(path)),
    shorter: shorter?.map(relate),
  };
  writeJob(folder, { task: "train", ...paths, ...job, ...extra });
}

function describeMeasures(point: CurvePoint): string {
  const { trainLoss, devScore, devLoss, devDivergence, devTagLoss, devTagAccuracy, devLemmaAccuracy } = point;
  const measures: [string, number | undefined, string?][] = [
    ["training loss", trainLoss],
    ["dev score", devLemmaAccuracy === undefined ? devScore : undefined],
    ["dev loss", devLemmaAccuracy === undefined ? devLoss : undefined, " a word"],
    ["dev KL", devDivergence],
    ["dev tag loss", devTagLoss],
    ["dev tag accuracy", devTagAccuracy],
    ["dev lemma accuracy", devLemmaAccuracy],
  ];
  return measures
    .flatMap(([name, value, unit = ""]) => (value === undefined ? [] : `${name} ${value.toFixed(3)}${unit}`))
    .join(", ");
}

/** How a training stands, in a few words. */
export function describeProgress({ epoch, devScore }: { epoch?: number; devScore?: number }): string | undefined {
  if (epoch === undefined) return undefined;
  return `epoch ${Math.floor(epoch) + 1}${devScore === undefined ? "" : `, dev score ${devScore.toFixed(1)}`}`;
}

/** A line for a step's log, if the event deserves one. */
export function describeEvent(event: WorkerEvent): string | undefined {
  switch (event.event) {
    case "started": {
      const verb = event.updates ? `resumed after update ${event.updates}` : "started";
      return `${verb} on ${event.device} (${event.precision}, threads: ${event.threads}, PyTorch ${event.torch})`;
    }
    case "validation":
      return `epoch ${Number(event.epoch.toFixed(2))}, update ${event.update}: ${describeMeasures(event)}`;
    case "checkpoint":
      return `saved a checkpoint after update ${event.updates}`;
    case "output":
      return event.text;
    case "failed":
    case "captureFailed":
      return event.traceback;
    default:
      return undefined;
  }
}
