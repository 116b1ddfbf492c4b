import { InputError, mapValues, suggest } from "@morphgrid/common";
import { knownMetric } from "@morphgrid/evaluation";
import type { ExperimentRecord } from "@morphgrid/store";
import { type Axis, checkLabels } from "./grid.ts";
import type { Outline } from "./schema.ts";
import type { Source } from "./yaml-file.ts";

export function readPublished(
  file: Source,
  { published }: Outline,
  axes: readonly Axis[],
  metrics: readonly string[],
): ExperimentRecord["published"] {
  return published?.map(({ source, cell, ...scores }, i) => {
    const where = (...path: string[]): string => file.where(["published", String(i), ...path]);
    const labels = mapValues(cell, String);
    // Labels are not checked, since --set may have narrowed an axis.
    for (const axis of Object.keys(labels)) checkLabels(axes, axis, [], where("cell", axis));
    const stray = Object.keys(scores).find((metric) => !metrics.includes(metric) && !knownMetric(metric));
    if (stray) throw new InputError(`${where(stray)}: "${stray}" is not a metric. ${suggest(stray, metrics)}`);
    return { source, cell: labels, scores };
  });
}
