import { InputError, mapValues } from "@morphgrid/common";
import { baseLanguage, type CorpusSettings, direction, mapFiles, type Side } from "@morphgrid/corpora";
import type { MetricCommand } from "@morphgrid/evaluation";
import { METHODS, mapSegmentationFiles, mapSettingFiles, type SegmentationSettings } from "@morphgrid/segmentation";
import { type AnnotationSettings, NO_TAGGING } from "@morphgrid/tagging";
import { TRANSLATORS } from "@morphgrid/trainer";
import { type AnalysisSettings, resolveAnalysis } from "./analysis.ts";
import { resolveAnnotation } from "./annotation.ts";
import type { CellFiles } from "./cell.ts";
import { type Generation, resolveGeneration } from "./generation.ts";
import { leavesOf, valueAt } from "./merge.ts";
import type { BackTranslateSettings, ParentSettings } from "./more-data.ts";
import { filesNamedIn } from "./programs.ts";
import { type Settings, settingsSchema } from "./schema.ts";
import { resolveSystem, type SystemChoice, withoutUnread } from "./system.ts";
import { type Path, validate } from "./validate.ts";

export interface TranslationCell {
  task: "translation";
  /** With file names as the user wrote them. */
  settings: Settings;
  /** With absolute paths. */
  corpus: CorpusSettings;
  /** In a trial: the settings without its values. Reverse models and parents go by these, so that trials share them. */
  untuned?: Pick<Settings, "model" | "training">;
  backTranslate?: BackTranslateSettings;
  parent?: ParentSettings;
  system?: SystemChoice;
  segmentation: SegmentationSettings;
  annotation: Record<Side, AnnotationSettings | undefined>;
  generation?: Generation;
  analysis: AnalysisSettings;
  commands: Record<string, MetricCommand | undefined>;
}

type Refuse = (key: Path, message: string) => InputError;

/** A model that spells has characters for its target, and the cell's segmenter for its source alone. */
function segmentationOf({ segmentation, model, corpus }: Settings, refuse: Refuse): SegmentationSettings {
  const { language } = segmentation as { language?: string };
  if (language && ![corpus.source, corpus.target].map(baseLanguage).includes(baseLanguage(language)))
    throw refuse(["segmentation", "language"], `the language "${language}" is neither of the corpus's`);
  if (!TRANSLATORS[model.kind].spells) return segmentation;
  const spells = `a model of the kind ${model.kind} writes characters`;
  if (!("method" in segmentation)) {
    if (segmentation.target.method === "char") return segmentation;
    throw refuse(["segmentation", "target"], `${spells}, so segmentation.target must be char`);
  }
  if (METHODS[segmentation.method].oneLanguage)
    throw refuse(["segmentation"], `${spells}. For ${segmentation.method} on the source, set segmentation.source`);
  const { joint: _, ...source } = segmentation;
  return { source, target: { method: "char" } };
}

function checkModel({ model, tagging = NO_TAGGING }: Settings, refuse: Refuse): void {
  const { takesTags, lemmas } = TRANSLATORS[model.kind];
  if (!takesTags && tagging.target !== "none")
    throw refuse(["tagging", "target"], `a model of the kind ${model.kind} takes no target tags`);
  if (lemmas && tagging.curriculum)
    throw refuse(["tagging", "curriculum"], `a model of the kind ${model.kind} takes no curriculum`);
}

function resolveBackTranslation(
  { backTranslate, corpus }: Settings,
  { locate }: CellFiles,
  refuse: Refuse,
): BackTranslateSettings | undefined {
  if (!backTranslate) return undefined;
  const sides = corpus.reverse ? (["source", "target"] as const) : (["target", "source"] as const);
  for (const side of sides.slice(0, backTranslate.rounds))
    if (!corpus.monolingual?.[side])
      throw refuse(
        ["backTranslate"],
        `backTranslate${side === sides[0] ? "" : " in several rounds"} needs text in ${corpus[side]}: set corpus.monolingual.${side}`,
      );
  const segmentation = mapSettingFiles(backTranslate.segmentation, (name, { key, advice }) =>
    locate(name, ["backTranslate", "segmentation", key], advice),
  );
  return { ...backTranslate, segmentation };
}

export async function resolveTranslation(given: unknown, files: CellFiles): Promise<TranslationCell> {
  const { where, locate } = files;
  const settings = withoutUnread(validate(settingsSchema, given, where));
  const refuse: Refuse = (key, message) => new InputError(`${where(key)}: ${message}.`);
  checkModel(settings, refuse);
  const corpus = mapFiles(settings.corpus, (name, key) => locate(name, ["corpus", ...key]));
  const system = resolveSystem(settings, files);
  const segmentation = mapSegmentationFiles(segmentationOf(settings, refuse), (name, { path, advice }) =>
    locate(name, ["segmentation", ...path], advice),
  );
  const annotation = resolveAnnotation(settings, where, locate);
  const backTranslate = resolveBackTranslation(settings, files, refuse);
  if (backTranslate && Object.values(annotation).some((own) => own && "conllu" in own))
    throw refuse(
      ["backTranslate"],
      "supplied CoNLL-U has no tags for back-translated text; use a tagger or an analyser",
    );
  const parent = settings.parent && {
    ...settings.parent,
    corpus: mapFiles(settings.parent.corpus, (name, key) => locate(name, ["parent", "corpus", ...key])),
  };
  const generation = resolveGeneration(settings, annotation, files);
  const target = { language: direction(corpus).target, annotation: annotation.target };
  const analysis = await resolveAnalysis(settings.analysis, target, where, locate);
  const commands = mapValues(settings.scoring.commands ?? {}, (command, metric) => ({
    ...command,
    files: command.files.map((name) => locate(name, ["scoring", "commands", metric, "files"])),
  }));
  const lines = leavesOf(settings).filter(
    (path) =>
      ["command", "learn", "apply"].includes(path[path.length - 1]) || /^system,(train|translate)$/.test(String(path)),
  );
  for (const key of lines) for (const path of filesNamedIn(valueAt(settings, key))) locate(path, key);
  return {
    task: "translation",
    settings,
    corpus,
    backTranslate,
    parent,
    system,
    segmentation,
    annotation,
    generation,
    analysis,
    commands,
  };
}
