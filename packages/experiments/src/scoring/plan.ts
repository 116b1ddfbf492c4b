import { basename } from "node:path";
import { baseLanguage, direction, type FileRef } from "@morphgrid/corpora";
import { builtInMetric, defaultTokenizer, furtherMetrics, type ScoringSettings } from "@morphgrid/evaluation";
import type { Identify, Key, Inputs as Roles } from "@morphgrid/pipeline";
import { scoreRole } from "@morphgrid/store";
import { type AnnotationSettings, mapAnnotationFiles } from "@morphgrid/tagging";
import { TRANSLATORS } from "@morphgrid/trainer";
import type { Cell } from "../config/load.ts";
import { ownMetrics } from "../config/metrics.ts";
import type { TranslationCell } from "../config/translation.ts";
import { planSegmenters } from "../data/plan-segmenters.ts";
import { identifyPrograms, type Planner } from "../steps/planner.ts";
import type { OutputKey } from "../steps/step.ts";
import type { LemmatiseSettings } from "./lemmatise.ts";
import type { ScoreSettings } from "./score.ts";

export function scoreSettingsOf({ corpus, settings }: TranslationCell): ScoringSettings {
  return { tokenize: settings.scoring.tokenize ?? defaultTokenizer(baseLanguage(direction(corpus).target)) };
}

/** The experiment's metric as the worker computes it on dev. It knows BLEU and chrF; chrF++ stands in for any other. */
export function validationMetricOf(cell: TranslationCell): string {
  const metric = cell.settings.scoring.metric.replace(/^lemma-/, "");
  if (metric === "bleu") return ["char", "zh"].includes(scoreSettingsOf(cell).tokenize) ? "bleu-characters" : metric;
  return metric !== "ter" && builtInMetric(metric) ? metric : "chrf++";
}

interface Inputs {
  corpus: Key<"corpus">;
  /** The annotate step of the target side, if it can tag new text. */
  targetTags?: Key<"annotate">;
  segmenter: Key<"segmenter">;
  /** How that segmenter is applied. */
  applied: Record<string, unknown>;
}

/** Plans what a cell's runs share, and gives a function that plans the scores and analysis of one run's output. */
export function planEvaluation(
  planner: Planner,
  cell: Cell & TranslationCell,
  inputs: Inputs,
): (label: string, translate: OutputKey) => Roles {
  const { corpus, targetTags } = inputs;
  const { spells, lemmas } = TRANSLATORS[cell.settings.model.kind];
  // Cuts between all characters would show nothing, and those of stems do not fit the words.
  const segmenter = spells || cell.generation ? undefined : inputs.segmenter;
  const languages = direction(cell.corpus);
  const scoring = scoreSettingsOf(cell);
  const { wordLists, synthesis, fusion } = cell.analysis;
  const { target = {} } = cell.annotation;
  const tagging =
    "analyser" in target || "analyses" in target || "voikko" in target ? ({ byAnalyser: true } as const) : {};
  const references =
    targetTags && planner.add("lemmatise", `the ${languages.target} references`, tagging, { corpus, targetTags });
  const supplied = (identify: (path: string) => string): LemmatiseSettings => {
    const { conllu } = mapAnnotationFiles(target as AnnotationSettings, (path) => identify(path)) as {
      conllu: FileRef;
    };
    return { supplied: { files: [conllu].flat(), language: baseLanguage(languages.target) } };
  };
  const referenceLemmas =
    lemmas && (references ?? planner.add("lemmatise", `the ${languages.target} references`, supplied, { corpus }));
  const metrics = ownMetrics(cell);
  const counter = synthesis && planSegmenters(planner, { target: synthesis }, languages, { corpus });

  function furtherScore(metric: string, identify: Identify): ScoreSettings {
    const own = cell.commands[metric];
    // A command finds its files by their names.
    const command = own && { ...own, files: own.files.map((path) => identify(path, ` ${basename(path)}`)) };
    return { metric, command, programs: identifyPrograms(planner, identify, own?.command) };
  }

  return (label, translate) => {
    const score = planner.add(
      "score",
      label,
      { ...scoring, metrics },
      { corpus, translate, references: referenceLemmas },
    );
    if (lemmas === "only") return { referenceLemmas, score };
    const further = furtherMetrics(cell.settings.scoring).map((metric) => [
      scoreRole(metric),
      planner.add("score", `${label} by ${metric}`, (identify) => furtherScore(metric, identify), {
        corpus,
        translate,
      }),
    ]);
    const outputs = targetTags && planner.add("lemmatise", label, tagging, { corpus, targetTags, translate });
    const analyse = planner.add(
      "analyse",
      label,
      (identify) => ({
        ...scoring,
        language: baseLanguage(languages.target),
        applied: { segmenter: inputs.applied, synthesis: counter?.applied.target },
        wordLists: wordLists.map((path) => identify(path)),
        fusion: fusion && identify(fusion),
      }),
      { corpus, translate, segmenter, references, outputs, synthesis: counter?.target },
    );
    return {
      referenceLemmas,
      score,
      ...Object.fromEntries(further),
      synthesis: counter?.target,
      references,
      outputs,
      analyse,
    };
  };
}
