import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError, mapValues, sum, writeJson } from "@morphgrid/common";
import { surfaceTokens, type TreebankSentence } from "@morphgrid/corpora";
import {
  Classes,
  casingLanguage,
  isUniMorph,
  mergeWords,
  NO_VECTORS,
  readTaggedTreebank,
  readVectors,
  type TaggerSettings,
  type Token,
  toUniMorph,
  wordsOf,
} from "@morphgrid/tagging";
import { type TrainingResult, writeJob } from "../jobs.ts";
import { writeNpy } from "../npy.ts";
import { trainingSchema } from "../settings.ts";
import type { JobHooks } from "../worker-process.ts";
import type { RunJob } from "../workers.ts";
import { TaggerEncoder } from "./encode.ts";

export interface TaggerRequest {
  train: string;
  dev: string;
  vectors?: string;
  settings: TaggerSettings;
}

export type TaggerResult = TrainingResult & { devTagAccuracy: number; devLemmaAccuracy: number };

const WORDS_OF_TRAINING = 1_000_000;

/** A sentence with multiword tokens is learnt both ways: CoNLL-U has their words, and raw text has them whole. */
function bothReadings(sentence: TreebankSentence): Token[][] {
  const [words, tokens] = [wordsOf(sentence), surfaceTokens(sentence)];
  return tokens.length < words.length ? [words, tokens.map(mergeWords)] : [words];
}

/** Each word and each multiword token once, so that a word which occurs once stays rare. */
function eachOnce(sentence: TreebankSentence): Token[] {
  const merged = surfaceTokens(sentence).filter(({ words }) => words.length > 1);
  return [...wordsOf(sentence), ...merged.map(mergeWords)];
}

export async function readTreebanks(request: TaggerRequest): Promise<Record<"train" | "counted" | "dev", Token[][]>> {
  const [train, dev] = [await readTaggedTreebank(request.train), await readTaggedTreebank(request.dev)];
  const parts = { train: train.flatMap(bothReadings), counted: train.map(eachOnce), dev: dev.map(wordsOf) };
  if (request.settings.unimorph)
    return mapValues(parts, (sentences) => sentences.map((tokens) => tokens.map(toUniMorph)));
  const uses = mapValues(parts, (sentences) => sentences.some((tokens) => tokens.some(isUniMorph)));
  if (uses.train !== uses.dev) {
    const [first, second] = uses.train ? [request.train, request.dev] : [request.dev, request.train];
    throw new InputError(`${first} has UniMorph tags, and ${second} has not. The option "unimorph" converts UD's.`);
  }
  return parts;
}

/** Trains in `folder`, or goes on from a checkpoint there. The tagger is then its model file. */
export async function trainTagger(
  request: TaggerRequest,
  folder: string,
  runJob: RunJob,
  hooks?: JobHooks,
): Promise<TaggerResult> {
  const { unimorph: _, epochs, learningRate, maxVectors, seed, ...model } = request.settings;
  const { train, counted, dev } = await readTreebanks(request);
  const vectors = request.vectors ? await readVectors(request.vectors, maxVectors) : NO_VECTORS;
  const classes = new Classes(casingLanguage(train));
  const lexicon = classes.learn(counted, vectors.words);
  const encoder = new TaggerEncoder(lexicon);
  const data = join(folder, "data");
  mkdirSync(data, { recursive: true });
  for (const [part, sentences] of [["train", train] as const, ["dev", dev] as const]) {
    encoder.write(
      data,
      part,
      sentences.map((tokens) => tokens.map((token) => [token.form, ...classes.find(token)])),
    );
  }
  writeJson(join(data, "lexicon.json"), lexicon);
  writeNpy(data, "vectors", vectors.values);

  const words = sum(train.map((tokens) => tokens.length));
  const maxEpochs = epochs ?? Math.min(60, Math.max(6, Math.round(WORDS_OF_TRAINING / words)));
  const training = trainingSchema.parse({
    maxEpochs,
    schedule: "linear",
    batchWords: 600,
    optimizer: "muon",
    learningRate,
    warmup: 50,
    labelSmoothing: 0.03,
  });
  const inventory = { ...encoder.writeInventory(data), vectorWidth: vectors.width };
  writeJob(folder, { task: "trainTagger", data: "data", model, inventory, training, seed });
  return runJob<TaggerResult>(folder, hooks);
}
