import { writeFileSync } from "node:fs";
import { corpusFile, TEST_SETS } from "@morphgrid/corpora";
import { type Annotator, formatAnnotated } from "@morphgrid/tagging";
import { annotatedFile } from "@morphgrid/trainer";
import { openAnnotator } from "./annotate.ts";
import { readStepLines } from "./files.ts";
import type { WorkerKind } from "./step.ts";
import { outputFile } from "./translate.ts";

/** Tags a translate step's outputs or, without one, the references, for the analysis alone. */
export const lemmatise: WorkerKind<{ byApertium?: true }> = {
  version: 1,
  portable: false,
  runsIn: "worker",
  resumes: false,
  isIdle: ({ byApertium = false }) => byApertium,
  async perform({ inputs, out }, runJob, { signal }) {
    const annotator = (await openAnnotator(inputs.targetTags, runJob, { signal })) as Annotator;
    const texts = TEST_SETS.map((set) =>
      readStepLines(inputs.translate ? outputFile(inputs.translate, set) : corpusFile(inputs.corpus, set, "target")),
    );
    const sentences = await annotator(texts.flat());
    for (const [i, set] of TEST_SETS.entries())
      writeFileSync(annotatedFile(out, set), formatAnnotated(sentences.splice(0, texts[i].length)));
    return { facts: {} };
  },
};
