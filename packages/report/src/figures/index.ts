import type { Comparison } from "@morphgrid/results";
import {
  type Analysed,
  cellsOf,
  checkMetric,
  describeLabels,
  type Labels,
  layoutOf,
  narrowToMetric,
  type Study,
} from "@morphgrid/results";
import { FIGURE_KINDS, type FigureSettings, figureName } from "@morphgrid/store";
import { drawErrors, drawFrequency, drawFusion, drawLength, drawSynthesis } from "./analyses.ts";
import { drawCurves } from "./curves.ts";
import type { Draw, Drawing } from "./figure.ts";
import { drawDifferences, drawScores } from "./scores.ts";
import { drawSize } from "./size.ts";
import { drawVolt } from "./volt.ts";
import { drawAttributes, drawLemmas } from "./words.ts";

const KINDS: Record<FigureSettings["kind"], Draw> = {
  scores: drawScores,
  differences: drawDifferences,
  size: drawSize,
  curves: drawCurves,
  volt: drawVolt,
  errors: drawErrors,
  length: drawLength,
  frequency: drawFrequency,
  synthesis: drawSynthesis,
  fusion: drawFusion,
  lemmas: drawLemmas,
  attributes: drawAttributes,
};

/** These leave out the cells that their metric is not for. */
const OF_SCORES = ["scores", "differences", "size"];

const EVERY_FIGURE = FIGURE_KINDS.flatMap((kind): FigureSettings[] =>
  kind === "curves" ? [{ kind }, { kind, x: "time" }] : [{ kind }],
);
const POINTS_PER_CM = 72 / 2.54;

/** These show training, and are the same for every set. */
const OF_TRAINING = ["curves", "volt", "lemmas", "attributes"];

export interface Figure extends Drawing {
  /** The dev or test set that it shows, if it shows one. */
  set?: string;
  name: string;
  title?: string;
}

/** An axis that is narrowed to one label may appear nowhere in the figure itself. */
function describeSelection({ only = {} }: FigureSettings): string {
  const fixed = Object.entries(only).flatMap(([axis, own]) => (own.length === 1 ? [[axis, own[0]]] : []));
  return fixed.length > 0 ? `Only ${describeLabels(Object.fromEntries(fixed))}. ` : "";
}

/** The figures that an experiment declares or, if it declares none, all that its results allow. */
export function drawFigures(
  study: Study,
  metric: string,
  compare: (metric: string) => Comparison[],
  analysed: readonly Analysed[],
): { figures: Figure[]; empty: string[] } {
  const { record } = study;
  const drawn = (record.figures ?? EVERY_FIGURE).map((settings) => {
    const shown = (labels: Labels): boolean =>
      Object.entries(settings.only ?? {}).every(([axis, own]) => own.includes(labels[axis]));
    const { runs } = OF_SCORES.includes(settings.kind) ? narrowToMetric(record, settings.metric ?? metric) : record;
    const narrowed = { ...record, runs: runs.filter(({ cell }) => shown(cell)) };
    const subject = {
      study,
      settings,
      metric: settings.metric ?? metric,
      layout: layoutOf(narrowed, settings.series),
      width: Math.round((settings.width ?? 16) * POINTS_PER_CM),
      cells: cellsOf(narrowed),
      comparisons: () => compare(checkMetric(record, settings.metric ?? metric)).filter(({ cell }) => shown(cell)),
      analysed: analysed.filter(({ labels }) => shown(labels)),
    };
    const drawing = narrowed.runs.length > 0 ? KINDS[settings.kind](subject) : undefined;
    return {
      name: figureName(settings),
      title: settings.title,
      set: OF_TRAINING.includes(settings.kind) ? undefined : study.testSet,
      drawing: drawing && { ...drawing, caption: describeSelection(settings) + drawing.caption },
    };
  });
  return {
    figures: drawn.flatMap(({ drawing, ...rest }) => (drawing ? { ...rest, ...drawing } : [])),
    empty: record.figures ? drawn.flatMap(({ name, drawing }) => (drawing ? [] : name)) : [],
  };
}
