import { InputError, mapValues } from "@morphgrid/common";
import { baseLanguage, direction, type Side } from "@morphgrid/corpora";
import { CHOOSERS, generatorSettings } from "@morphgrid/inflection";
import {
  type AnnotationSettings,
  curriculumOf,
  mapAnnotationFiles,
  NO_TAGGING,
  needsAnalyses,
} from "@morphgrid/tagging";
import { TRANSLATORS } from "@morphgrid/trainer";
import type { Settings } from "./schema.ts";
import type { Path } from "./validate.ts";

/**
 * Where each side's tags come from, if it needs any. The target's serve every cell's analysis, and supplied
 * CoNLL-U decides what the words are in cells without tags too.
 */
export function resolveAnnotation(
  { corpus, annotation = {}, tagging = NO_TAGGING, training, model, generation }: Settings,
  where: (key: Path) => string,
  locate: (name: string, key: Path) => string,
): Record<Side, AnnotationSettings | undefined> {
  const refuse = (key: Path, message: string): InputError =>
    new InputError(`${where(key)}: ${key.join(".")} ${message}.`);
  const curriculum = curriculumOf(tagging);
  if (curriculum && training.maxEpochs && curriculum.rounds > training.maxEpochs)
    throw refuse(
      ["tagging", "curriculum"],
      `has ${curriculum.rounds} rounds, but training.maxEpochs is only ${training.maxEpochs}`,
    );

  return mapValues(direction(corpus), (language, side) => {
    const codes = Object.keys(annotation);
    const code =
      codes.find((one) => one === language) ?? codes.find((one) => baseLanguage(one) === baseLanguage(language));
    const reviewed = side === "target" && curriculum;
    const uses = [
      needsAnalyses(tagging[side]) && ["tagging", side],
      reviewed && ["tagging", "curriculum"],
      side === "target" && TRANSLATORS[model.kind].lemmas && ["model", "kind"],
      side === "target" && generation && !generation.segmenter && ["generation"],
    ];
    const user = uses.find(Array.isArray);
    if (code === undefined) {
      if (!user) return undefined;
      const example = `annotation: { ${language}: { treebank: { train: FILE, dev: FILE } } }`;
      throw refuse(user, `needs tags for "${language}". Say where they come from, as in ${example}`);
    }
    if ("voikko" in annotation[code] && baseLanguage(code) !== "fi")
      throw refuse(["annotation", code, "voikko"], "is only for Finnish");
    const supplied = "conllu" in annotation[code];
    if (supplied && reviewed)
      throw refuse(
        ["tagging", "curriculum"],
        "must tag the model's output, which supplied CoNLL-U cannot. Use a tagger or an analyser",
      );
    const helps = side === "target" || (generation && CHOOSERS[generatorSettings(generation).model].readsSource);
    return user || supplied || helps
      ? mapAnnotationFiles(annotation[code], (name, key) => locate(name, ["annotation", code, ...key]))
      : undefined;
  });
}
