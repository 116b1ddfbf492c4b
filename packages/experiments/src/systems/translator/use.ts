import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError, plural } from "@morphgrid/common";
import { type CorpusSettings, canonical, tokenizerFor } from "@morphgrid/corpora";
import type { RunRecord, Store } from "@morphgrid/store";
import { type AnnotatedSentence, readSupplied } from "@morphgrid/tagging";
import { type ModelSettings, type RunJob, readerOf, translateSentences } from "@morphgrid/trainer";
import { openAnnotator } from "../../data/annotate.ts";
import type { TranslateRequest } from "../system.ts";
import { openTrained } from "../trained.ts";

export async function openTranslator({
  store,
  run,
  decoding: changes,
  conllu,
  features,
  say,
}: TranslateRequest): Promise<(lines: string[], runJob: RunJob) => Promise<string[]>> {
  const { model, decoding } = openTrained(store, run, "translation", changes);
  if (features && (run.settings.model as Partial<ModelSettings> | undefined)?.kind !== "latent")
    throw new InputError(`${run.name} has no features to switch. That takes a model of the kind latent.`);
  return async (lines, runJob) => {
    const sentences = await readSource(store, run, "sourceTags", lines, conllu, runJob);
    const scratch = mkdtempSync(join(tmpdir(), "morphgrid-"));
    const result = await translateSentences({ model, sentences, decoding, scratch, switchFeatures: features }, runJob);
    const { unseen } = result;
    if (unseen.length > 0)
      say(
        `The model has never seen ${plural(unseen.length, "character")} of this text, and cannot pass them on: ${[...new Set(unseen)].slice(0, 20).join(" ")}`,
      );
    return features ? result.variants.map((forms) => forms.join("\t")) : result.lines;
  };
}

/** A generator can be used without any translator. */
export function readerFor(store: Store, { steps, settings }: RunRecord): ReturnType<typeof readerOf> {
  if (store.isWhole(steps.train)) return readerOf(store.folder(steps.train));
  return { spell: canonical, tokenize: tokenizerFor((settings.corpus as CorpusSettings).letters) };
}

/** Splits and tags new text as the run's training text was. */
export async function readSource(
  store: Store,
  run: RunRecord,
  role: "sourceTags" | "generatorTags",
  given: readonly string[],
  conllu: string | undefined,
  runJob: RunJob,
): Promise<AnnotatedSentence[]> {
  const { spell, tokenize } = readerFor(store, run);
  const { name, steps } = run;
  const lines = given.map(spell);
  if (conllu !== undefined) return (await readSupplied([conllu]))(lines);
  if (!steps[role]) return lines.map(tokenize);
  if (!store.hasFiles(steps[role]))
    throw new InputError(`The source tagger of ${name} is not in this store. "morphgrid run --models" makes it again.`);
  const annotator = await openAnnotator(store.folder(steps[role]), runJob);
  if (!annotator)
    throw new InputError(`${name} learnt from supplied CoNLL-U, so new text needs that too: add --conllu FILE.`);
  return annotator(lines, tokenize);
}
