import { join } from "node:path";
import type { Key } from "@morphgrid/pipeline";
import { type Annotator, difficultyOf, findFeatureErrors, readAnnotated, weighSentences } from "@morphgrid/tagging";
import { annotatedFile, type DecodingSettings, translateSentences, writeSentenceWeights } from "@morphgrid/trainer";
import { openAnnotator, readPart } from "../../data/annotate.ts";
import type { TagsKey, WorkerKind } from "../../steps/step.ts";

export interface ReviewInputs {
  corpus: Key<"data" | "mix">;
  sourceTags?: TagsKey;
  targetTags: Key<"annotate">;
}

/** Between two rounds of a curriculum: translates the dev set, tags it, and weighs the training pairs by its errors. */
export const review: WorkerKind<
  { decoding: DecodingSettings; strength: number },
  ReviewInputs & { train: Key<"train"> }
> = {
  version: 1,
  portable: false,
  runsIn: "worker",
  resumes: false,
  joins: ({ train }) => train,
  async perform({ step: { settings }, inputs, out }, runJob, hooks) {
    const sentences = await readPart(inputs.corpus, inputs.sourceTags, "dev", "source");
    const request = { model: inputs.train, sentences, decoding: settings.decoding, scratch: join(out, "job") };
    const { lines } = await translateSentences(request, runJob, hooks);
    const annotator = (await openAnnotator(inputs.targetTags, runJob, hooks)) as Annotator;
    const [references, outputs] = [
      await readPart(inputs.corpus, inputs.targetTags, "dev", "target"),
      await annotator(lines),
    ].map((annotated) => annotated.map(({ analyses = [] }) => analyses));
    const errors = findFeatureErrors(references, outputs);

    const difficulties: number[] = [];
    for await (const batch of readAnnotated(annotatedFile(inputs.targetTags, "train")))
      for (const { analyses } of batch) difficulties.push(difficultyOf(analyses, errors));
    writeSentenceWeights(out, weighSentences(difficulties, settings.strength));

    const hardest = [...errors.byFeature].sort((a, b) => b[1] - a[1]);
    const worst = hardest.slice(0, 3).map(([feature]) => feature);
    return {
      facts: { featureErrorRate: errors.overall, featureErrorRates: Object.fromEntries(hardest) },
      summary:
        worst.length === 0
          ? "the dev set has no features, so all pairs weigh the same"
          : `${Math.round(100 * errors.overall)}% of features are missed, above all ${worst.join(", ")}`,
    };
  },
};
