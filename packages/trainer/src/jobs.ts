import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { joinLines, readLines, writeJson } from "@morphgrid/common";
import { CODEC_FILE, Codec } from "./codec.ts";
import type { DecodingSettings, ModelSettings, TrainingSettings } from "./settings.ts";
import type { CurvePoint, JobHooks, WorkerEvent } from "./worker-process.ts";
import type { RunJob } from "./workers.ts";

export const MODEL_FILE = "model.safetensors";
export const RESULT_FILE = "result.json";
export const CHECKPOINT_FOLDER = "checkpoints";
const JOB_FORMAT = 1;

export interface TrainingJob {
  model: ModelSettings;
  training: TrainingSettings;
  seed: number;
}

export interface Platform {
  torch: string;
  device: string;
  precision: string;
  threads: number;
}

export interface TrainingResult extends Platform {
  modelSha256: string;
  parameters: number;
  updates: number;
  epochs: number;
  stoppedEarly: boolean;
  stillImproving: boolean;
  bestUpdate: number;
  averaged: number;
  devLoss: number;
  targetTokens: number;
  /** Over all attempts, if the run was resumed. */
  seconds: number;
  batchingSeconds: number;
  curve: CurvePoint[];
}

/** Once its job has run, the folder is a model: weights and a codec. `data` is an encoded corpus. */
export function writeTrainingJob(folder: string, data: string, job: TrainingJob, extra: object = {}): void {
  mkdirSync(folder, { recursive: true });
  copyFileSync(join(data, CODEC_FILE), join(folder, CODEC_FILE));
  writeJson(join(folder, "job.json"), {
    format: JOB_FORMAT,
    task: "train",
    data: relative(folder, data),
    ...job,
    ...extra,
  });
}

export interface TranslationRequest {
  /** The folder of a finished training job. */
  model: string;
  lines: readonly string[];
  decoding: DecodingSettings;
  /** A folder to make, use and remove. */
  scratch: string;
}

/** Raw text in, raw text out, line for line. A blank line gives an empty one. */
export async function translateLines(
  { model, lines, decoding, scratch }: TranslationRequest,
  runJob: RunJob,
  hooks?: JobHooks,
): Promise<{ lines: string[]; platform: Platform }> {
  const codec = new Codec(model);
  const inputs = await codec.encode(lines);
  mkdirSync(scratch, { recursive: true });
  try {
    writeFileSync(join(scratch, "input.ids"), joinLines(inputs.flat().map((ids) => ids.join(" "))));
    writeJson(join(scratch, "job.json"), {
      format: JOB_FORMAT,
      task: "translate",
      model: join(model, MODEL_FILE),
      decoding,
    });
    const { torch, device, precision, threads } = await runJob<Platform>(scratch, hooks);
    const outputs = (await readLines(join(scratch, "output.ids"))).map((line) => line.match(/\d+/g)?.map(Number) ?? []);
    let next = 0;
    return {
      lines: inputs.map((parts) => codec.decode(parts.map(() => outputs[next++]))),
      platform: { torch, device, precision, threads },
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A line for a step's log, if the event deserves one. */
export function describeEvent(event: WorkerEvent): string | undefined {
  switch (event.event) {
    case "started": {
      const verb = event.updates ? `resumed after update ${event.updates}` : "started";
      return `${verb} on ${event.device} (${event.precision}, threads: ${event.threads}, PyTorch ${event.torch})`;
    }
    case "validation": {
      const losses = `training loss ${event.trainLoss.toFixed(3)} a piece, dev loss ${event.devLoss.toFixed(3)} a word`;
      return `epoch ${Number(event.epoch.toFixed(2))}, update ${event.update}: ${losses}`;
    }
    case "checkpoint":
      return `saved a checkpoint after update ${event.updates}`;
    case "output":
      return event.text;
    case "failed":
      return event.traceback;
    default:
      return undefined;
  }
}
