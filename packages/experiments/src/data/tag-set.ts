import { writeFileSync } from "node:fs";
import { canonical, corpusFile, type FileRef, type Side } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { type Annotator, formatAnnotated, readSupplied } from "@morphgrid/tagging";
import { annotatedFile } from "@morphgrid/trainer";
import { checkUnchanged, outputFile, readStepLines } from "../steps/files.ts";
import type { OutputKey, WorkerKind } from "../steps/step.ts";
import { openAnnotator } from "./annotate.ts";
import { locateFile } from "./tagger.ts";

export interface TagSetSettings {
  set: string;
  side: Side;
  byTagger?: true;
  /** CoNLL-U that has the sentences, in place of the input `tags`. Local files go by their hashes. */
  supplied?: { files: FileRef[]; language: string };
}

/** Tags one side of a test set, or a system's output on it. */
export const tagSet: WorkerKind<
  TagSetSettings,
  { text?: Key<"sources" | "testset">; translate?: OutputKey; tags?: Key<"annotate"> }
> = {
  version: 3,
  portable: false,
  runsIn: "worker",
  resumes: false,
  isIdle: ({ byTagger }) => !byTagger,
  readsInput: ({ supplied }) => Boolean(supplied),
  joins: ({ translate, tags }) => (translate ? undefined : tags),
  async perform({ step, inputs, out }, runJob, hooks) {
    const { set, side, supplied } = step.settings;
    const annotator = supplied
      ? await readSupplied(
          await Promise.all(supplied.files.map((file) => locateFile({ ...step, settings: supplied }, file, hooks))),
        )
      : ((await openAnnotator(inputs.tags as string, runJob, { signal: hooks.signal })) as Annotator);
    const file = inputs.translate ? outputFile(inputs.translate, set) : corpusFile(inputs.text as string, set, side);
    writeFileSync(annotatedFile(out, set), formatAnnotated(await annotator(readStepLines(file).map(canonical))));
    await checkUnchanged(step.paths ?? {});
    return { facts: {} };
  },
};
