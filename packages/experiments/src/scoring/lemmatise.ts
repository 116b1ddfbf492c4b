import { writeFileSync } from "node:fs";
import { corpusFile, type FileRef, TEST_SETS } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { type Annotator, formatAnnotated, readSupplied } from "@morphgrid/tagging";
import { annotatedFile } from "@morphgrid/trainer";
import { openAnnotator } from "../data/annotate.ts";
import { locateFile } from "../data/tagger.ts";
import { checkUnchanged, readStepLines } from "../steps/files.ts";
import type { OutputKey, WorkerKind } from "../steps/step.ts";
import { outputFile } from "../systems/translator/translate.ts";

export interface LemmatiseSettings {
  byAnalyser?: true;
  /** CoNLL-U that has the references, in place of the input `targetTags`. Local files go by their hashes. */
  supplied?: { files: FileRef[]; language: string };
}

/** Tags a translate step's outputs or, without one, the references, for scores and analyses alone. */
export const lemmatise: WorkerKind<
  LemmatiseSettings,
  { corpus: Key<"corpus">; targetTags?: Key<"annotate">; translate?: OutputKey }
> = {
  version: 1,
  portable: false,
  runsIn: "worker",
  resumes: false,
  isIdle: ({ byAnalyser, supplied }) => Boolean(byAnalyser ?? supplied),
  async perform({ step, inputs, out }, runJob, hooks) {
    const { supplied } = step.settings;
    const annotator = supplied
      ? await readSupplied(
          await Promise.all(supplied.files.map((file) => locateFile({ ...step, settings: supplied }, file, hooks))),
        )
      : ((await openAnnotator(inputs.targetTags as string, runJob, { signal: hooks.signal })) as Annotator);
    const texts = TEST_SETS.map((set) =>
      readStepLines(inputs.translate ? outputFile(inputs.translate, set) : corpusFile(inputs.corpus, set, "target")),
    );
    const sentences = await annotator(texts.flat());
    for (const [i, set] of TEST_SETS.entries())
      writeFileSync(annotatedFile(out, set), formatAnnotated(sentences.splice(0, texts[i].length)));
    await checkUnchanged(step.paths ?? {});
    return { facts: {} };
  },
};
