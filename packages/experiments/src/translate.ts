import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora";
import { type RunRecord, runState, type Store } from "@morphgrid/store";
import { type AnnotatedSentence, readSupplied } from "@morphgrid/tagging";
import { type DecodingSettings, decodingSchema, type RunJob, translateSentences } from "@morphgrid/trainer";
import { validate } from "./file/validate.ts";
import { type OneWorkerOptions, withWorker } from "./local/one-worker.ts";
import { openAnnotator } from "./steps/annotate.ts";

export interface TranslateOptions extends OneWorkerOptions {
  /** What to change of the run's own decoding settings. */
  decoding: Partial<DecodingSettings>;
  /** A file with the words and tags of the text, in place of the run's own tagger. */
  conllu?: string;
}

/** Translates raw text with a run's model, line for line. */
export async function translateWithRun(
  store: Store,
  run: RunRecord,
  read: () => Promise<string[]>,
  options: TranslateOptions,
): Promise<string[]> {
  if (!store.hasFiles(run.steps.train)) {
    const { status } = runState(store, run);
    throw new InputError(
      status === "done"
        ? `The model of ${run.name} is not in this store. "morphgrid run --models" trains it again.`
        : `${run.name} has no model yet: it is ${status}.`,
    );
  }
  const decoding = validate(
    decodingSchema,
    { ...(run.settings.decoding as object), ...options.decoding },
    () => "translate",
  );
  const lines = await read();
  return withWorker(options, async (runJob) => {
    const sentences = await readSource(store, run, lines, options.conllu, runJob);
    const request = {
      model: store.folder(run.steps.train),
      sentences,
      decoding,
      scratch: mkdtempSync(join(tmpdir(), "morphgrid-")),
    };
    return (await translateSentences(request, runJob)).lines;
  });
}

/** Splits and tags new text as the run's training text was. */
async function readSource(
  store: Store,
  { name, steps }: RunRecord,
  lines: readonly string[],
  conllu: string | undefined,
  runJob: RunJob,
): Promise<AnnotatedSentence[]> {
  if (conllu !== undefined) return (await readSupplied([conllu]))(lines);
  if (!steps.sourceTags) return lines.map(tokenize);
  if (!store.hasFiles(steps.sourceTags))
    throw new InputError(`The source tagger of ${name} is not in this store. "morphgrid run --models" makes it again.`);
  const annotator = await openAnnotator(store.folder(steps.sourceTags), runJob);
  if (!annotator)
    throw new InputError(`${name} learnt from supplied CoNLL-U, so new text needs that too: add --conllu FILE.`);
  return annotator(lines);
}
