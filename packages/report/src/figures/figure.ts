import type { Comparison, Layout, Verdict } from "@morphgrid/results";
import { type Analysed, type Cell, describeLabels, type Labels, type Study } from "@morphgrid/results";
import type { FigureSettings } from "@morphgrid/store";
import type { TopLevelSpec } from "vega-lite";

export type Datum = Record<string, string | number | null>;

export interface Drawing {
  caption: string;
  /** Sizes are in points. */
  spec: TopLevelSpec;
  data: Datum[];
}

/** What a figure is drawn from, narrowed to the cells that it shows. */
export interface Subject {
  study: Study;
  settings: FigureSettings;
  metric: string;
  layout: Layout;
  /** Of the whole figure, in points. */
  width: number;
  cells: Cell[];
  comparisons(): Comparison[];
  analysed: Analysed[];
}

/** Gives nothing if the results have nothing to draw. */
export type Draw = (subject: Subject) => Drawing | undefined;

/** Okabe and Ito's palette, which stays distinct with colour blindness. */
export const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#f0e442"];
export const SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right"];
const VERDICTS: Record<Verdict, string> = {
  baseline: "#999999",
  better: "#009e73",
  worse: "#d55e00",
  ahead: "#8fd4c1",
  behind: "#edb88f",
  equivalent: "#0072b2",
  unclear: "#56b4e9",
};
export const ROW_HEIGHT = 14;
const MEAN_CHARACTER_WIDTH = 4.6;

/** An estimate, in points. */
export function widestLabel(names: readonly string[]): number {
  return MEAN_CHARACTER_WIDTH * names.reduce((most, name) => Math.max(most, name.length), 1);
}

export function nameOf({ layout }: Subject, labels: Labels): string {
  return describeLabels(labels, [...layout.groups, ...layout.series]) || "all runs";
}

export function daggerNote(rows: readonly { stillImproving?: boolean }[]): string {
  return rows.some((row) => row.stillImproving) ? " † Still improving when training ended." : "";
}

export function distinct(data: readonly Datum[], field: string): string[] {
  return [...new Set(data.map((datum) => String(datum[field])))];
}

/** One view that fills the figure's width, axes and legend included. */
export function fitted({ width }: Subject, height: number, data: Datum[]) {
  return { width, height, autosize: { type: "fit-x", contains: "padding" }, data: { values: data } } as const;
}

/** As many columns as fit. */
function legendFor({ width }: Subject, names: readonly string[]) {
  return { title: null, columns: Math.max(1, Math.floor((width - 45) / (widestLabel(names) + 24))) };
}

export function seriesColour(subject: Subject, names: readonly string[]) {
  return {
    field: "series",
    type: "nominal",
    scale: { domain: [...names], range: COLOURS },
    legend: legendFor(subject, names),
  } as const;
}

export function verdictColour(data: readonly Datum[]) {
  const used = Object.entries(VERDICTS).filter(([verdict]) => data.some((datum) => datum.verdict === verdict));
  return {
    field: "verdict",
    type: "nominal",
    title: null,
    scale: { domain: used.map(([name]) => name), range: used.map(([, colour]) => colour) },
  } as const;
}

/** One row for each value of `name`, in the data's order. */
export function rowAxis(data: readonly Datum[]) {
  return { field: "name", type: "nominal", title: null, scale: { domain: distinct(data, "name") } } as const;
}

/** A line for each value of `series`. Their points differ in shape too, which tells them apart in grey and past the palette's end. */
export function lineChart(subject: Subject, data: Datum[], x: object, y: object, ...beneath: object[]): TopLevelSpec {
  const names = distinct(data, "series");
  const legend = names.length > 1 ? legendFor(subject, names) : null;
  const color = { ...seriesColour(subject, names), legend };
  const shape = { field: "series", type: "nominal", scale: { domain: names, range: SHAPES }, legend } as const;
  return {
    ...fitted(subject, Math.min(170, 0.6 * subject.width), data),
    encoding: { x, y },
    layer: [
      ...(beneath as []),
      { mark: { type: "line", strokeWidth: 1.2 }, encoding: { color } },
      { mark: { type: "point", filled: true, size: 24, opacity: 1 }, encoding: { color, shape } },
    ],
  };
}

/** A panel for each value of `name`, in the data's order, with a scale of its own for y. */
export function panels({ width }: Subject, data: readonly Datum[], wantedWidth: number) {
  const names = distinct(data, "name");
  const columns = Math.max(1, Math.min(names.length, Math.round(width / wantedWidth)));
  const tooLong = widestLabel(names) > width / columns;
  const lineForEachAxis = { labelExpr: "split(datum.label, ', ')", labelLineHeight: 10 };
  const header = { labelLimit: width / columns, labelPadding: 2, ...(tooLong && lineForEachAxis) };
  return {
    panelWidth: (width - 10) / columns,
    frame: {
      data: { values: data.map((datum) => ({ ...datum, order: names.indexOf(String(datum.name)) })) },
      facet: { field: "name", type: "nominal", sort: { field: "order", op: "min" }, title: null, header },
      columns,
      spacing: 10,
      resolve: { scale: { y: "independent" }, axis: { x: "independent" } },
    } as const,
  };
}
