import { furtherMetrics, METRIC_NAMES, metricsAbout } from "@morphgrid/evaluation";
import { TRANSLATORS, WORD_MODELS } from "@morphgrid/trainer";
import type { ResolvedCell } from "./cell.ts";

/** What a cell's main score step measures, unless that is just what every translation is scored by. */
export function ownMetrics({ task, settings: { model } }: ResolvedCell): string[] | undefined {
  if (task === "reinflection") return WORD_MODELS[model.kind].outputs(model).flatMap(metricsAbout);
  const { lemmas } = TRANSLATORS[model.kind];
  return lemmas && [...(lemmas === "too" ? METRIC_NAMES : []), ...metricsAbout("lemmas")];
}

export function allMetrics(cells: readonly ResolvedCell[]): string[] {
  const further = cells.flatMap((cell) => (cell.task === "translation" ? furtherMetrics(cell.settings.scoring) : []));
  return [...new Set([...cells.flatMap((cell) => ownMetrics(cell) ?? METRIC_NAMES), ...further])];
}

/** The experiment's own choice or, if no cell has that, the one that suits its models. */
export function mainMetric(cells: readonly ResolvedCell[]): string {
  const known = allMetrics(cells);
  return [cells[0].settings.scoring.metric, "chrf++", "lemma-chrf++", "accuracy", "f1"].find((metric) =>
    known.includes(metric),
  ) as string;
}
