import { basename } from "node:path";
import { baseLanguage, direction } from "@morphgrid/corpora";
import { builtInMetric, defaultTokenizer, furtherMetrics, type ScoringSettings } from "@morphgrid/evaluation";
import type { Identify, Inputs as Roles } from "@morphgrid/pipeline";
import { scoreRole } from "@morphgrid/store";
import { TRANSLATORS } from "@morphgrid/trainer";
import type { ResolvedCell } from "../config/cell.ts";
import { ownMetrics } from "../config/metrics.ts";
import type { TranslationCell } from "../config/translation.ts";
import type { PlannedSet } from "../data/plan.ts";
import { planSegmenters } from "../data/plan-segmenters.ts";
import { identifyPrograms, type Planner } from "../steps/planner.ts";
import type { OutputKey } from "../steps/step.ts";
import type { PlannedSystem, SystemInputs } from "../systems/system.ts";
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

/** Plans what a cell's runs share of a set, and gives a function that plans the scores and analysis of one run's output. */
export function planEvaluation(
  planner: Planner,
  { cell, label: corpusLabel, data: corpus, targetTags }: SystemInputs<ResolvedCell>,
  planned: PlannedSet,
  segmenter: PlannedSystem["segmenter"],
): (label: string, translate: OutputKey) => Roles {
  const { name: set, testset } = planned;
  const metrics = ownMetrics(cell);
  const copying = `${corpusLabel}, copying the source of ${set}`;
  if (cell.task === "reinflection") {
    const copy = planner.add("score", copying, { set, copy: true, metrics: ["accuracy"] }, { testset });
    return (label, translate) => ({
      copy,
      score: planner.add("score", label, { set, metrics }, { testset, translate }),
    });
  }
  const { lemmas } = TRANSLATORS[cell.settings.model.kind];
  const languages = direction(cell.corpus);
  const scoring = { ...scoreSettingsOf(cell), set };
  const { wordLists, synthesis, fusion } = cell.analysis;
  const copy = planner.add("score", copying, { ...scoring, copy: true }, { testset });
  const tagger = targetTags?.supplied ? undefined : targetTags;
  const references = tagger?.ofTargets(planned);
  const referenceLemmas = lemmas && targetTags?.ofTargets(planned);
  const counter = synthesis && planSegmenters(planner, { target: synthesis }, languages, { corpus });

  const furtherScore = (metric: string, identify: Identify): ScoreSettings => {
    const own = cell.commands[metric];
    // A command finds its files by their names.
    const command = own && { ...own, files: own.files.map((path) => identify(path, ` ${basename(path)}`)) };
    return { set, metric, command, programs: identifyPrograms(planner, identify, own?.command) };
  };

  return (label, translate) => {
    const score = planner.add(
      "score",
      label,
      { ...scoring, metrics },
      { testset, translate, references: referenceLemmas },
    );
    if (lemmas === "only") return { copy, referenceLemmas, score };
    const further = furtherMetrics(cell.settings.scoring).map((metric) => [
      scoreRole(metric),
      planner.add("score", `${label} by ${metric}`, (identify) => furtherScore(metric, identify), {
        testset,
        translate,
      }),
    ]);
    const outputs = tagger?.ofTargets(planned, { label, key: translate });
    const analyse = planner.add(
      "analyse",
      label,
      (identify) => ({
        ...scoring,
        language: baseLanguage(languages.target),
        applied: { segmenter: segmenter?.applied, synthesis: counter?.applied.target },
        wordLists: wordLists.map((path) => identify(path)),
        fusion: fusion && identify(fusion),
      }),
      { corpus, testset, translate, segmenter: segmenter?.key, references, outputs, synthesis: counter?.target },
    );
    return {
      copy,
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
