import { mapValues } from "@morphgrid/common";
import { baseLanguage, direction } from "@morphgrid/corpora";
import { CHOOSERS } from "@morphgrid/inflection";
import type { Generation } from "../../config/generation.ts";
import { planSegmenters } from "../../data/plan-segmenters.ts";
import { defineSystem, MODEL_GROUPS } from "../system.ts";
import { planSourceTags, planTranslator, TRANSLATOR_KINDS, type Trained } from "../translator/plan.ts";
import { openTranslator, readerFor, readSource } from "../translator/use.ts";
import { assess, generate, generator, openGenerator } from "./generate.ts";
import { represent, stem } from "./stem.ts";

/** A translator into stems, and a model that inflects them. Cells that differ only in the second share the first. */
export const stems = defineSystem({
  kinds: { ...TRANSLATOR_KINDS, stem, represent, generator, assess, generate },
  reads: MODEL_GROUPS,
  plan(planner, inputs) {
    const { cell, data: corpus, targetTags } = inputs;
    const { generator: settings, segmenter } = cell.generation as Generation;
    const given = direction(cell.corpus);
    const languages = mapValues(given, (code) => baseLanguage(code));
    const language = languages.target;
    const sourceTags = planSourceTags(planner, inputs);
    const planned = segmenter && planSegmenters(planner, { target: segmenter }, given, { corpus });
    const [how, stemmer] = planned
      ? [{ language, applied: planned.applied.target }, { segmenter: planned.target }]
      : [{ language, byTagger: targetTags?.byTagger }, { targetTags: targetTags?.annotate }];
    const label = segmenter ? `${language} by ${segmenter.method}` : language;
    const stemmed = planner.add("stem", label, how, { corpus, ...stemmer });
    const { target, model, languageModel } = settings;
    const name = `${model} for ${language} ${target}`;
    const tags = CHOOSERS[model].readsSource ? sourceTags : undefined;
    const represented = planner.add(
      "represent",
      `${language} as ${target}`,
      { target, language },
      { corpus, stems: stemmed },
    );
    const chooser = planner.add(
      "generator",
      name,
      (identify) => ({ ...settings, languages, languageModel: languageModel && identify(languageModel) }),
      { corpus, stems: stemmed, sourceTags: tags?.text },
    );
    const translator = planTranslator(planner, inputs, sourceTags, represented);
    const generatorTags = { generatorTags: tags?.annotate, generatorText: tags?.text };
    return {
      steps: {
        stemmer: planned?.target,
        stems: stemmed,
        represented,
        ...generatorTags,
        generator: chooser,
        ...translator.steps,
      },
      recipe: { ...translator.recipe, generator: chooser },
      pausable: translator.pausable,
      train: translator.train,
      prepare(set) {
        const read = { generator: chooser, sources: set.sources, sourceTags: tags?.ofSources(set) };
        const referenceStems = planner.add(
          "stem",
          `${label}, ${set.name}`,
          { ...how, set: set.name },
          { corpus: set.testset, ...stemmer },
        );
        const assessment = planner.add(
          "assess",
          `${name} on ${set.name}`,
          { set: set.name },
          { ...read, stems: referenceStems },
        );
        const apply = translator.prepare({ ...set, spelling: undefined });
        return (trained: Trained, run) => {
          const { translate: draft, ...rest } = apply(trained, run);
          const translate = planner.add(
            "generate",
            run.label,
            { set: set.name, spelling: set.spelling },
            { ...read, translate: draft },
          );
          return { ...rest, generatorSource: read.sourceTags, referenceStems, assessment, draft, translate };
        };
      },
    };
  },
  async open(request) {
    const { store, run, conllu, features } = request;
    const [translate, chooser] = [await openTranslator(request), await openGenerator(store, run)];
    if (features) return translate;
    const { tokenize } = readerFor(store, run);
    return async (lines, runJob) => {
      const drafts = await translate(lines, runJob);
      const sources = await readSource(store, run, "generatorTags", lines, conllu, runJob);
      return drafts.map((line, i) => chooser.generate(line, sources[i], tokenize));
    };
  },
});
