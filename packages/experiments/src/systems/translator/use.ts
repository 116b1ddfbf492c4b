import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora";
import type { RunRecord, Store } from "@morphgrid/store";
import { type AnnotatedSentence, readSupplied } from "@morphgrid/tagging";
import { type DecodingSettings, type ModelSettings, type RunJob, translateSentences } from "@morphgrid/trainer";
import { openAnnotator } from "../../data/annotate.ts";
import { type OneWorkerOptions, withWorker } from "../../running/one-worker.ts";
import { openGenerator } from "../stems/use.ts";
import { openTrained } from "../trained.ts";

export interface TranslateOptions extends OneWorkerOptions {
  /** What to change of the run's own decoding settings. */
  decoding: Partial<DecodingSettings>;
  /** A file with the words and tags of the text, in place of the run's own tagger. */
  conllu?: string;
  /** Gives a line for each output word: its form, then that with each latent feature switched. */
  features?: boolean;
}

/** Translates raw text with a run's model, line for line. */
export async function translateWithRun(
  store: Store,
  run: RunRecord,
  read: () => Promise<string[]>,
  options: TranslateOptions,
): Promise<string[]> {
  const { model, decoding } = openTrained(store, run, "translation", options.decoding);
  const { features } = options;
  if (features && (run.settings.model as Partial<ModelSettings>).kind !== "latent")
    throw new InputError(`${run.name} has no features to switch. That takes a model of the kind latent.`);
  const generator = run.steps.generator ? await openGenerator(store, run) : undefined;
  const lines = await read();
  return withWorker(options, async (runJob) => {
    const sentences = await readSource(store, run, "sourceTags", lines, options.conllu, runJob);
    const scratch = mkdtempSync(join(tmpdir(), "morphgrid-"));
    const result = await translateSentences({ model, sentences, decoding, scratch, switchFeatures: features }, runJob);
    if (features) return result.variants.map((forms) => forms.join("\t"));
    if (!generator) return result.lines;
    const sources = await readSource(store, run, "generatorTags", lines, options.conllu, runJob);
    return result.lines.map((line, i) => generator.generate(line, sources[i]));
  });
}

/** Splits and tags new text as the run's training text was. */
export async function readSource(
  store: Store,
  { name, steps }: RunRecord,
  role: "sourceTags" | "generatorTags",
  lines: readonly string[],
  conllu: string | undefined,
  runJob: RunJob,
): Promise<AnnotatedSentence[]> {
  if (conllu !== undefined) return (await readSupplied([conllu]))(lines);
  if (!steps[role]) return lines.map(tokenize);
  if (!store.hasFiles(steps[role]))
    throw new InputError(`The source tagger of ${name} is not in this store. "morphgrid run --models" makes it again.`);
  const annotator = await openAnnotator(store.folder(steps[role]), runJob);
  if (!annotator)
    throw new InputError(`${name} learnt from supplied CoNLL-U, so new text needs that too: add --conllu FILE.`);
  return annotator(lines);
}
