import type { ExperimentRecord } from "@morphgrid/store";
import { labelsOf } from "./study.ts";

/** Which axes are compared, and which only group the comparisons. An axis with one label is neither. */
export interface Layout {
  series: string[];
  groups: string[];
}

export function layoutOf(record: ExperimentRecord, seriesAxis?: string): Layout {
  const varying = record.axes.filter((axis) => labelsOf(record, axis).length > 1);
  const compared = varying.filter((axis) => (seriesAxis ? axis === seriesAxis : axis in record.baseline));
  const series = compared.length > 0 ? compared : varying.length > 0 ? varying : record.axes;
  return { series, groups: varying.filter((axis) => !series.includes(axis)) };
}
