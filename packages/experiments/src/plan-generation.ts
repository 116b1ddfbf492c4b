import { mapValues } from "@morphgrid/common";
import { baseLanguage, type Languages, type Side } from "@morphgrid/corpora";
import { CHOOSERS } from "@morphgrid/inflection";
import type { Generation } from "./file/generation.ts";
import { planSegmenters } from "./plan-segmenters.ts";
import type { PlannedTags } from "./plan-tags.ts";
import type { Planner } from "./planner.ts";

export interface PlannedGeneration {
  stemmer?: string;
  stems: string;
  /** The corpus that the translator learns from. */
  represented: string;
  /** The annotate step whose source tags the generator reads. */
  generatorTags?: string;
  generator: string;
}

/** What a cell's runs share of generation. Cells that differ only in their generator share their translators too. */
export function planGeneration(
  planner: Planner,
  { generator: settings, segmenter }: Generation,
  given: Languages,
  corpus: string,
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
