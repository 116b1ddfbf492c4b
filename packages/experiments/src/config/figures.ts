import { InputError, suggest } from "@morphgrid/common";
import { METRICS, outputScoredBy } from "@morphgrid/evaluation";
import { type FigureSettings, figureName } from "@morphgrid/store";
import { type Axis, checkLabels } from "./grid.ts";
import type { Outline } from "./schema.ts";
import type { Source } from "./yaml-file.ts";

/** The kinds of figure that each option is for. */
const OPTIONS = {
  metric: ["scores", "differences", "size", "length"],
  series: ["scores"],
  x: ["curves"],
  lines: ["synthesis", "fusion"],
  colour: ["lemmas"],
};

export function readFigures(
  file: Source,
  { figures }: Outline,
  axes: readonly Axis[],
  metrics: readonly string[],
): FigureSettings[] | undefined {
  const names = new Set<string>();
  for (const [i, figure] of (figures ?? []).entries()) {
    const where = (...path: string[]): string => file.where(["figures", String(i), ...path]);
    for (const [axis, labels] of Object.entries(figure.only ?? {}))
      checkLabels(axes, axis, labels, where("only", axis));
    if (figure.series) checkLabels(axes, figure.series, [], where("series"));
    for (const [option, kinds] of Object.entries(OPTIONS)) {
      if (option in figure && !kinds.includes(figure.kind))
        throw new InputError(
          `${where(option)}: ${option} is for figures of the kind ${kinds.join(", ")}, not ${figure.kind}.`,
        );
    }
    if (figure.metric && !metrics.includes(figure.metric) && !outputScoredBy(figure.metric))
      throw new InputError(
        `${where("metric")}: no run is scored by "${figure.metric}". Add it to scoring.more. ${suggest(figure.metric, metrics)}`,
      );
    if (figure.kind === "length" && figure.metric && !Object.hasOwn(METRICS, figure.metric))
      throw new InputError(
        `${where("metric")}: a figure of lengths takes ${Object.keys(METRICS).join(", ")}, not ${figure.metric}.`,
      );
    const name = figureName(figure).toLowerCase();
    if (names.has(name)) throw new InputError(`${where()}: two figures would be named "${name}". Give one a name.`);
    names.add(name);
  }
  return figures ?? undefined;
}
