import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, plural } from "@morphgrid/common";
import { respell, type Spelling } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { VARIANTS_FILE } from "@morphgrid/store";
import { type DecodingSettings, translateSentences } from "@morphgrid/trainer";
import { readPart } from "../../data/annotate.ts";
import { outputFile } from "../../steps/files.ts";
import type { WorkerKind } from "../../steps/step.ts";

/** So many dev sentences show what a latent model's features do. */
const SENTENCES_SWITCHED = 50;

/** A set's source text, and its tags if a model reads those. */
export interface SourceInputs {
  sources: Key<"sources" | "choose">;
  sourceTags?: Key<"tag">;
}

export const translate: WorkerKind<
  DecodingSettings & { sample?: boolean; set: string; switchFeatures?: true; spelling?: Spelling },
  SourceInputs & { train: Key<"train" | "adapt"> }
> = {
  version: 3,
  portable: true,
  runsIn: "worker",
  resumes: false,
  joins: ({ train }) => train,
  async perform({ step, inputs, out }, runJob, hooks) {
    const { set, switchFeatures, spelling, ...decoding } = step.settings;
    const sentences = await readPart(inputs.sources, inputs.sourceTags, set, "source");
    const request = { model: inputs.train, sentences, decoding, scratch: join(out, "job") };
    const { lines, lemmas, unknownRate, unseen, platform } = await translateSentences(request, runJob, hooks);
    writeFileSync(outputFile(out, set), respell(joinLines(lines), spelling));
    if (lemmas) writeFileSync(outputFile(out, set, "lemmas"), joinLines(lemmas));
    if (switchFeatures) {
      const sample = { ...request, sentences: sentences.slice(0, SENTENCES_SWITCHED), switchFeatures };
      const { variants } = await translateSentences(sample, runJob, hooks);
      const words = new Map(variants.filter(([word]) => /\p{L}/u.test(word)).map((forms) => [forms[0], forms]));
      writeFileSync(join(out, VARIANTS_FILE), `${JSON.stringify([...words.values()])}\n`);
    }
    return {
      facts: { ...platform, unknownRate, unseenCharacters: unseen.length },
      summary:
        unseen.length > 0 ? `${plural(unseen.length, "character")} of the source that training lacks` : undefined,
    };
  },
};
