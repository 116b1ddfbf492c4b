import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  canonicalJson,
  describeError,
  formatDuration,
  hashFile,
  InputError,
  sha256,
  splitMember,
} from "@morphgrid/common";
import { formatSentence, readTreebank, type TreebankSentence } from "@morphgrid/corpora";
import { validate, withWorker } from "@morphgrid/experiments";
import type { Device } from "@morphgrid/pipeline";
import { fixed } from "@morphgrid/report/table";
import { readDocument, taggerSchema, toUniMorph, withAnalyses, wordsOf } from "@morphgrid/tagging";
import { describeEvent, evaluateTagger, MODEL_FILE, Tagger, trainTagger, type WorkerEvent } from "@morphgrid/trainer";
import type { Command } from "commander";
import { addCommand, count, deviceOption, type Format, formatOption } from "../options.ts";
import { print, say, write } from "../output.ts";
import { addSettingFlags } from "../setting-flags.ts";
import { stopSignal } from "../signals.ts";

interface WorkerFlags {
  device: Device;
  threads?: number;
}

interface ModelFlags extends WorkerFlags {
  model: string;
  unimorph?: boolean;
}

type TrainFlags = WorkerFlags & { train: string; dev: string; output: string; vectors?: string };

async function train({ train, dev, output, vectors, device, threads, ...given }: TrainFlags): Promise<void> {
  const settings = validate(taggerSchema, given, () => "tag train");
  const files = [train, dev, vectors ?? []].flat();
  if (files.some((path) => resolve(splitMember(path).file) === resolve(output)))
    throw new InputError(`${output} is an input too.`);
  if (existsSync(output) && statSync(output).isDirectory())
    throw new InputError(`${output} is a folder; a tagger is a file.`);
  const hashes = await Promise.all(
    files.map((path) =>
      hashFile(splitMember(path).file).catch((error) => Promise.reject(new InputError(describeError(error, path)))),
    ),
  );
  // The same command finds its checkpoints here, and another command does not.
  const folder = resolve(`${output}.${sha256(canonicalJson({ hashes, files, settings })).slice(0, 8)}.partial`);
  function onEvent(event: WorkerEvent): void {
    const line = event.event === "warning" ? event.message : describeEvent(event);
    if (line && event.event !== "checkpoint") say(line);
  }
  const hooks = { signal: stopSignal(), onEvent };
  const result = await withWorker({ device, threads, say }, (runJob) =>
    trainTagger({ train, dev, vectors, settings }, folder, runJob, hooks),
  );
  renameSync(join(folder, MODEL_FILE), output);
  rmSync(folder, { recursive: true });
  const [tags, lemmas] = [result.devTagAccuracy, result.devLemmaAccuracy].map(fixed(3));
  say(
    `Wrote ${output} after ${formatDuration(result.seconds)}. Accuracy on dev: tag sets ${tags}, lemma scripts ${lemmas}.`,
  );
}

async function apply({ model, input, unimorph, ...flags }: ModelFlags & { input: string }): Promise<void> {
  await withWorker({ ...flags, say }, async (runJob) => {
    for await (const sentences of new Tagger(model, runJob).tagDocument(readDocument(input)))
      await writeSentences(sentences, unimorph);
  });
}

async function writeSentences(sentences: readonly TreebankSentence[], unimorph = false): Promise<void> {
  const convert = (sentence: TreebankSentence): TreebankSentence =>
    withAnalyses(sentence, wordsOf(sentence).map(toUniMorph));
  await write((unimorph ? sentences.map(convert) : sentences).map(formatSentence).join(""));
}

async function evaluate({
  model,
  test,
  format,
  unimorph,
  ...flags
}: ModelFlags & { test: string; format: Format }): Promise<void> {
  const scores = await withWorker({ ...flags, say }, (runJob) =>
    evaluateTagger(new Tagger(model, runJob), test, unimorph),
  );
  const columns = [
    ["tokens", "tokens", 0],
    ["lemmaAccuracy", "lemma", 3],
    ["lemmaDistance", "lemma distance", 3],
    ["tagSetAccuracy", "tag set", 3],
    ["posAccuracy", "part of speech", 3],
    ["microF1", "micro F1", 3],
    ["weightedF1", "weighted F1", 3],
    ["macroF1", "macro F1", 3],
    ["tokensPerSecond", "tokens/s", 0],
  ] as const;
  print(format, scores, () => ({
    columns: columns.map(([, title, digits]) => ({ title, format: fixed(digits) })),
    rows: [columns.map(([key]) => scores[key])],
  }));
}

export function addCommands(program: Command): void {
  const training = "tag train --train tr-train.conllu --dev tr-dev.conllu --output tr.tagger";
  const tag = addCommand(program, "tag", "tag and lemmatise words", training);
  const add = (name: string, description: string, example: string): Command =>
    addCommand(tag, name, description, example)
      .addOption(deviceOption())
      .option("--threads <n>", "CPU threads (default: one for each core, up to 8)", count);

  const trainCommand = add("train", "train a tagger and lemmatiser on a treebank; run it again to resume", training)
    .requiredOption("--train <file>", "CoNLL-U, with UD or UniMorph tags")
    .requiredOption("--dev <file>", "decides which epoch's weights are kept")
    .requiredOption("--output <model>", "the file to write")
    .option("--vectors <file>", "pretrained word vectors, in the text format of fastText or word2vec");
  addSettingFlags(trainCommand, taggerSchema);
  trainCommand.action(train);

  add("apply", "print raw text or CoNLL-U as tagged CoNLL-U", "tag apply --model tr.tagger < text.tr > text.conllu")
    .requiredOption("--model <model>", 'from "tag train"')
    .option("--input <file>", "- is standard input", "-")
    .option("--unimorph", "convert the tags to UniMorph")
    .action(apply);

  add("evaluate", "score a tagger on a treebank's own words", "tag evaluate --model tr.tagger --test tr-test.conllu")
    .requiredOption("--model <model>", 'from "tag train"')
    .requiredOption("--test <file>", "CoNLL-U")
    .option("--unimorph", "convert both to UniMorph first, as happens anyway if either uses it")
    .addOption(formatOption())
    .action(evaluate);

  addCommand(
    tag,
    "convert",
    "print CoNLL-U with its UD tags turned into UniMorph",
    "tag convert < ud.conllu > um.conllu",
  )
    .option("--input <file>", "- is standard input", "-")
    .action(async ({ input }: { input: string }) => {
      for await (const sentences of readTreebank(input)) await writeSentences(sentences, true);
    });
}
