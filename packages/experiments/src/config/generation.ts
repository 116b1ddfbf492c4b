import { InputError } from "@morphgrid/common";
import { type GeneratorSettings, generatorSettings } from "@morphgrid/inflection";
import { type MethodSettings, mapSettingFiles } from "@morphgrid/segmentation";
import { NO_TAGGING } from "@morphgrid/tagging";
import { TRANSLATORS } from "@morphgrid/trainer";
import type { CellFiles } from "./cell.ts";
import type { Settings } from "./schema.ts";
import type { TranslationCell } from "./translation.ts";

/** With absolute paths. */
export interface Generation {
  generator: GeneratorSettings;
  /** Without one, the target's annotation gives the stems. */
  segmenter?: MethodSettings;
}

export function resolveGeneration(
  { generation, model, tagging = NO_TAGGING }: Settings,
  { target }: TranslationCell["annotation"],
  { where, locate }: CellFiles,
): Generation | undefined {
  if (!generation) return undefined;
  const refuse = (message: string, ...key: string[]): InputError =>
    new InputError(`${where(["generation", ...key])}: ${["generation", ...key].join(".")} ${message}.`);
  const generator = generatorSettings(generation);
  if (generator.target === "segments" && generator.model === "loglinear")
    throw refuse("cannot be loglinear for segments. Use crf or frequent for their hanging stems", "model");
  if (generation.languageModel && generator.model !== "crf") throw refuse("is only for the model crf", "languageModel");
  if (tagging.target !== "none" || tagging.curriculum || TRANSLATORS[model.kind].lemmas)
    throw refuse("changes the target words, and so cannot go with target tags, a curriculum or a model of lemmas");
  if (target && "conllu" in target)
    throw refuse(
      "needs a tagger, an analyser or a segmenter for the target, and cannot go with supplied CoNLL-U for it",
    );
  const { segmenter, languageModel } = generation;
  if (segmenter?.vocabularyThreshold) throw refuse("has no use here", "segmenter", "vocabularyThreshold");
  return {
    generator: { ...generator, languageModel: languageModel && locate(languageModel, ["generation", "languageModel"]) },
    segmenter:
      segmenter &&
      mapSettingFiles(segmenter, (name, { key, advice }) => locate(name, ["generation", "segmenter", key], advice)),
  };
}
