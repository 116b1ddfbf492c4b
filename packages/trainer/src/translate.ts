import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, readLines, sum } from "@morphgrid/common";
import { canonical, joinParts, tokenizerFor } from "@morphgrid/corpora";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import { Codec } from "./codec.ts";
import { MODEL_FILE, type Platform, writeJob } from "./jobs.ts";
import { readPretrainedCodec, translatePretrained } from "./pretrained.ts";
import type { DecodingSettings } from "./settings.ts";
import type { JobHooks } from "./worker-process.ts";
import type { RunJob } from "./workers.ts";

export interface TranslationRequest {
  /** The folder of a finished training job. */
  model: string;
  sentences: readonly AnnotatedSentence[];
  decoding: DecodingSettings;
  /** A folder to make, use and remove. */
  scratch: string;
  /** For a latent morphology model: also spell each output word with each of its features switched. */
  switchFeatures?: boolean;
}

export interface Translations {
  /** A line of raw text for each sentence. A sentence without words gives an empty one. */
  lines: string[];
  /** The same as lemmas, if the model writes those. */
  lemmas?: string[];
  /** For each output word: its form, then that with each feature switched. */
  variants: string[][];
  /** The percentage of source words that the model read with an unknown token, and the characters in them that it has never seen. */
  unknownRate: number;
  unseen: string[];
  platform: Platform;
}

async function readIds(path: string): Promise<number[][]> {
  return (await readLines(path)).map((line) => line.match(/\d+/g)?.map(Number) ?? []);
}

async function translateIds(
  { model, sentences, decoding, scratch, switchFeatures }: TranslationRequest,
  runJob: RunJob,
  hooks?: JobHooks,
): Promise<Translations> {
  const codec = new Codec(model);
  const inputs = await codec.encode(sentences);
  writeFileSync(join(scratch, "input.ids"), joinLines(inputs.flat().map((ids) => ids.join(" "))));
  writeJob(scratch, { task: "translate", model: join(model, MODEL_FILE), decoding, switchFeatures });
  const { torch, device, precision, threads } = await runJob<Platform>(scratch, hooks);
  const ids = await readIds(join(scratch, "output.ids"));
  let next = 0;
  const outputs = inputs.map((parts) => parts.map(() => codec.decode(ids[next++])));
  const variants = switchFeatures ? await readIds(join(scratch, "variants.ids")) : [];
  return {
    lines: outputs.map((parts) => joinParts(parts.map((texts) => texts[0]))),
    lemmas: codec.writesLemmas ? outputs.map((parts) => joinParts(parts.map((texts) => texts.at(-1)))) : undefined,
    variants: variants.map((row) => codec.decode(row).slice(0, -1)),
    unknownRate: (100 * codec.unknownWords.length) / (sum(sentences.map(({ words }) => words.length)) || 1),
    unseen: codec.unseenCharacters(),
    platform: { torch, device, precision, threads },
  };
}

/** Translates with one of our own models, or with a pretrained one. */
export async function translateSentences(
  request: TranslationRequest,
  runJob: RunJob,
  hooks?: JobHooks,
): Promise<Translations> {
  const pretrained = readPretrainedCodec(request.model);
  mkdirSync(request.scratch, { recursive: true });
  try {
    return await (pretrained
      ? translatePretrained(pretrained, request, runJob, hooks)
      : translateIds(request, runJob, hooks));
  } finally {
    rmSync(request.scratch, { recursive: true, force: true });
  }
}

/** How a model's training text was read. */
export function readerOf(model: string): Pick<Codec, "spell" | "tokenize"> {
  const pretrained = readPretrainedCodec(model);
  return pretrained ? { spell: canonical, tokenize: tokenizerFor(pretrained.text.letters) } : new Codec(model);
}
