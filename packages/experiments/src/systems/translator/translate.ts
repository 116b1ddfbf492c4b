import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines } from "@morphgrid/common";
import { TEST_SETS, type TestSet } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { VARIANTS_FILE } from "@morphgrid/store";
import { type DecodingSettings, translateSentences } from "@morphgrid/trainer";
import { readPart } from "../../data/annotate.ts";
import type { WorkerKind } from "../../steps/step.ts";

/** So many dev sentences show what a latent model's features do. */
const SENTENCES_SWITCHED = 50;

/** `output` is `lemmas` or `attributes`, if it is not the text itself. */
export function outputFile(folder: string, set: TestSet, output = "forms"): string {
  return join(folder, output === "forms" ? `${set}.txt` : `${set}.${output}.txt`);
}

/** The source text, and its tags if a model reads those. */
export interface SourceInputs {
  corpus: Key<"corpus">;
  sourceTags?: Key<"annotate">;
}

export const translate: WorkerKind<
  DecodingSettings & { switchFeatures?: true },
  SourceInputs & { train: Key<"train"> }
> = {
  version: 1,
  portable: true,
  runsIn: "worker",
  resumes: false,
  joins: ({ train }) => train,
  async perform({ step, inputs, out }, runJob, hooks) {
    const sources = await Promise.all(
      TEST_SETS.map((set) => readPart(inputs.corpus, inputs.sourceTags, set, "source")),
    );
    const { switchFeatures, ...decoding } = step.settings;
    const request = { model: inputs.train, sentences: sources.flat(), decoding, scratch: join(out, "job") };
    const { lines, lemmas, platform } = await translateSentences(request, runJob, hooks);
    for (const [i, set] of TEST_SETS.entries()) {
      writeFileSync(outputFile(out, set), joinLines(lines.splice(0, sources[i].length)));
      if (lemmas) writeFileSync(outputFile(out, set, "lemmas"), joinLines(lemmas.splice(0, sources[i].length)));
    }
    if (switchFeatures) {
      const sample = { ...request, sentences: sources[0].slice(0, SENTENCES_SWITCHED), switchFeatures };
      const { variants } = await translateSentences(sample, runJob, hooks);
      const words = new Map(variants.filter(([word]) => /\p{L}/u.test(word)).map((forms) => [forms[0], forms]));
      writeFileSync(join(out, VARIANTS_FILE), `${JSON.stringify([...words.values()])}\n`);
    }
    return { facts: platform };
  },
};
