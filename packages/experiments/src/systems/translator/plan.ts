import { mapValues } from "@morphgrid/common";
import { direction } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import {
  type CurriculumSettings,
  curriculumOf,
  NO_TAGGING,
  needsAnalyses,
  type TaggingSettings,
  tagLearning,
} from "@morphgrid/tagging";
import { type DecodingSettings, describeModel, TRANSLATORS, type TrainingJob } from "@morphgrid/trainer";
import type { PlannedSet } from "../../data/plan.ts";
import { planSegmenters } from "../../data/plan-segmenters.ts";
import { type PlannedTags, planTags } from "../../data/plan-tags.ts";
import { validationMetricOf } from "../../scoring/plan.ts";
import type { Planner } from "../../steps/planner.ts";
import { planParent } from "../../transfer/parent.ts";
import type { PlannedSystem, SystemInputs } from "../system.ts";
import type { EncodeSettings } from "./encode.ts";
import { type ReviewInputs, review } from "./review.ts";
import { translate } from "./translate.ts";

export const TRANSLATOR_KINDS = { review, translate };

export type Trained = { train: Key<"train"> };

interface PlannedTranslator extends PlannedSystem<typeof TRANSLATOR_KINDS, Trained> {
  prepare(
    set: PlannedSet,
  ): (model: Trained, run: { label: string }) => { taggedSource?: string; translate: Key<"translate"> };
}

function tagsToEncode({ source, target, noise }: TaggingSettings): EncodeSettings["tags"] {
  if (source === "none" && target === "none") return undefined;
  return mapValues({ source, target }, (type) =>
    type === "none" ? undefined : { type, noise: type === "dummy" ? 0 : noise },
  );
}

/** Trains in rounds, each from where the last ended and with weights from its errors. The last has the role `train`. */
export function planRounds(
  planner: Planner<typeof TRANSLATOR_KINDS>,
  label: string,
  job: TrainingJob,
  { rounds, strength, decoding }: CurriculumSettings & { decoding: DecodingSettings },
  { encode: encoded, parent, ...reviewed }: ReviewInputs & { encode: Key<"encode" | "adapt">; parent?: Key<"train"> },
): Trained {
  const roles: Record<string, string> = {};
  let before: { previous?: Key<"train">; review?: Key<"review">; parent?: Key<"train"> } = { parent };
  for (let index = 1; ; index++) {
    const name = `${label}, round ${index}`;
    const train = planner.add("train", name, { ...job, round: { index, of: rounds } }, { encode: encoded, ...before });
    if (index === rounds) return { ...roles, train };
    const weights = planner.add("review", name, { decoding, strength }, { ...reviewed, train });
    Object.assign(roles, { [`round${index}`]: train, [`review${index}`]: weights });
    before = { previous: train, review: weights };
  }
}

export function planSourceTags(planner: Planner, { cell, data }: SystemInputs): PlannedTags | undefined {
  const { source } = cell.annotation;
  return source && planTags(planner, source, data, "source", direction(cell.corpus).source);
}

/** With `represented`, the translator learns that in place of the target words. */
export function planTranslator(
  planner: Planner<typeof TRANSLATOR_KINDS>,
  inputs: SystemInputs,
  sourceTags: PlannedTags | undefined,
  represented?: Key<"represent">,
): PlannedTranslator {
  const { cell, name, data, targetTags } = inputs;
  const { model, training, decoding, tagging: given = NO_TAGGING } = cell.settings;
  const kind = TRANSLATORS[model.kind];
  const tagging: TaggingSettings = kind.lemmas ? { ...given, target: "morphology" } : given;
  const tags = { source: sourceTags, target: targetTags };
  const words = mapValues(tags, (own) => own?.supplied && own.text);
  const read = mapValues(tags, (own, side) => (needsAnalyses(tagging[side]) || own?.supplied ? own : undefined));
  const corpus = represented ?? data;
  const { both, parent, parentCorpus } = (cell.parent && planParent(planner, inputs, cell.parent)) ?? {};
  const { applied, source, target } = planSegmenters(
    planner,
    cell.segmentation,
    direction(cell.corpus),
    both
      ? { corpus: both }
      : {
          corpus,
          sourceWords: words.source,
          targetWords: words.target,
        },
  );
  const encoded = planner.add(
    "encode",
    name,
    { ...applied, tags: tagsToEncode(tagging), lemmas: kind.lemmas && true },
    {
      corpus,
      original: represented && data,
      source,
      target,
      sourceTags: read.source?.text,
      targetTags: read.target?.text,
    },
  );
  const job = {
    ...describeModel(model, kind),
    training,
    metric: validationMetricOf(cell),
    tagging: tagLearning(tagging),
  };
  const curriculum = curriculumOf(tagging);
  const reviewed = curriculum &&
    targetTags && { corpus: data, sourceTags: read.source?.text, targetTags: targetTags.annotate };
  return {
    steps: {
      sourceTagger: sourceTags?.tagger,
      sourceTags: read.source?.annotate,
      sourceText: read.source?.text === read.source?.annotate ? undefined : read.source?.text,
      targetText: read.target?.text === read.target?.annotate ? undefined : read.target?.text,
      sourceSegmenter: source,
      targetSegmenter: target,
      encode: encoded,
      parent,
      parentCorpus,
    },
    recipe: { encode: encoded, parent, ...job, curriculum, reviewed, decoding },
    // Cuts between all characters would show nothing.
    segmenter: kind.spells ? undefined : { key: target, applied: applied.target },
    pausable: !curriculum && training.schedule !== "linear",
    train: (seed, label, pause) =>
      curriculum && reviewed
        ? planRounds(
            planner,
            label,
            { ...job, seed },
            { ...curriculum, decoding },
            { encode: encoded, parent, ...reviewed },
          )
        : { train: planner.add("train", label, { ...job, seed, pause }, { encode: encoded, parent }) },
    prepare(set) {
      const taggedSource = read.source?.ofSources(set);
      const switchFeatures = (model.kind === "latent" && set.name === "dev") || undefined;
      const settings = { ...decoding, set: set.name, switchFeatures, spelling: set.spelling };
      return ({ train }, { label }) => ({
        taggedSource,
        translate: planner.add("translate", label, settings, { sources: set.sources, train, sourceTags: taggedSource }),
      });
    },
  };
}
