import { mapValues } from "@morphgrid/common";
import { baseLanguage, type Languages, type Side } from "@morphgrid/corpora";
import { CHOOSERS } from "@morphgrid/inflection";
import type { Key } from "@morphgrid/pipeline";
import type { Generation } from "../../config/generation.ts";
import { planSegmenters } from "../../data/plan-segmenters.ts";
import type { PlannedTags } from "../../data/plan-tags.ts";
import type { Planner } from "../../steps/planner.ts";

export interface PlannedGeneration {
  stemmer?: Key<"segmenter">;
  stems: Key<"stem">;
  /** The corpus that the translator learns from. */
  represented: Key<"represent">;
  /** The annotate step whose source tags the generator reads. */
  generatorTags?: Key<"annotate">;
  generator: Key<"generator">;
}

/** What a cell's runs share of generation. Cells that differ only in their generator share their translators too. */
export function planGeneration(
  planner: Planner,
  { generator: settings, segmenter }: Generation,
  given: Languages,
  corpus: Key<"corpus">,
  tags: Record<Side, PlannedTags>,
): PlannedGeneration {
  const languages = mapValues(given, (code) => baseLanguage(code));
  const language = languages.target;
  const planned = segmenter && planSegmenters(planner, { target: segmenter }, given, { corpus });
  const stems = planned
    ? planner.add(
        "stem",
        `${language} by ${segmenter.method}`,
        { language, applied: planned.applied.target },
        { corpus, segmenter: planned.target },
      )
    : planner.add(
        "stem",
        language,
        { language, byTagger: tags.target.byTagger },
        { corpus, targetTags: tags.target.annotate },
      );
  const { target, model, languageModel } = settings;
  const generatorTags = CHOOSERS[model].readsSource && tags.source.annotate;
  return {
    stemmer: planned?.target,
    stems,
    represented: planner.add("represent", `${language} as ${target}`, { target, language }, { corpus, stems }),
    generatorTags,
    generator: planner.add(
      "generator",
      `${model} for ${language} ${target}`,
      (identify) => ({ ...settings, languages, languageModel: languageModel && identify(languageModel) }),
      { corpus, stems, sourceTags: generatorTags },
    ),
  };
}
