import { groupBy } from "@morphgrid/common";
import { scaleOf } from "@morphgrid/evaluation";
import type { Comparison } from "@morphgrid/results";
import { describeLabels, digitsOf } from "@morphgrid/results";
import { marksOf, remarksOn } from "../marks.ts";
import {
  COLOURS,
  type Datum,
  type Draw,
  type Drawing,
  daggerNote,
  distinct,
  fitted,
  nameOf,
  ROW_HEIGHT,
  rowAxis,
  type Subject,
  seriesColour,
  verdictColour,
  widestLabel,
} from "./figure.ts";
import { voltFacts } from "./volt.ts";

/** A narrower bar has no room for its interval and its cross. */
const NARROWEST_BAR = 6;

export function scoreTitle({ study }: Subject, [{ metric, lowerIsBetter }]: readonly Comparison[]): string {
  return `${scaleOf(metric).label} on ${study.testSet}${lowerIsBetter ? " (lower is better)" : ""}`;
}

/** Remarks are too long for an axis, so they go in the caption. Only an empty row says why it is so. */
function rowName(subject: Subject, row: Comparison): string {
  return `${nameOf(subject, row.cell)} ${row.mean === null ? `(${row.missing})` : marksOf(row)}`.trimEnd();
}

export function explainMarks(subject: Subject, rows: readonly Comparison[]): string {
  const notes = [...groupBy(rows, (row) => remarksOn(row).join(", "))]
    .filter(([remarks]) => remarks)
    .map(([remarks, own]) => ` ? ${own.map(({ cell }) => nameOf(subject, cell)).join("; ")}: ${remarks}.`);
  return daggerNote(rows) + notes.join("");
}

/** With two seeds, an interval can reach past the ends of a scale from 0 to 100. */
export function meanWithInterval({ metric, mean, meanLow, meanHigh, seeds }: Comparison): Datum {
  const bounded = digitsOf(metric) === 2 && metric !== "ter";
  const [low, high] = [meanLow, meanHigh].map((end) =>
    end !== null && bounded ? Math.min(100, Math.max(0, end)) : end,
  );
  return { seeds, mean, low, high };
}

/** A cell without results keeps its labelled place. */
function barsInRows(subject: Subject, rows: readonly Comparison[]): Drawing {
  const data = rows.map((row) => ({
    name: rowName(subject, row),
    ...meanWithInterval(row),
    copy: row.copy,
    verdict: row.verdict,
  }));
  const seeds = rows.flatMap((row, i) => row.scores.map((score) => ({ name: data[i].name, score })));
  const copied = rows.some(({ copy }) => copy !== null)
    ? ", and the upright line is the score of copying the source"
    : "";
  const x = {
    type: "quantitative",
    title: scoreTitle(subject, rows),
    axis: { tickCount: Math.round(subject.width / 60) },
  } as const;
  return {
    caption: `Means over seeds, with 95% intervals. Dots are seeds${copied}.${explainMarks(subject, rows)}`,
    data,
    spec: {
      ...fitted(subject, ROW_HEIGHT * data.length, data),
      encoding: { y: rowAxis(data) },
      layer: [
        {
          mark: { type: "bar", height: 10 },
          encoding: { x: { ...x, field: "mean", stack: null }, color: verdictColour(data) },
        },
        {
          mark: { type: "tick", color: "black", size: ROW_HEIGHT, thickness: 0.6, opacity: 0.7 },
          encoding: { x: { ...x, field: "copy" } },
        },
        { mark: { type: "rule", strokeWidth: 0.8 }, encoding: { x: { ...x, field: "low" }, x2: { field: "high" } } },
        {
          data: { values: seeds },
          mark: { type: "circle", size: 10, fill: "white", stroke: "black", strokeWidth: 0.6, opacity: 1 },
          encoding: { x: { ...x, field: "score" } },
        },
      ],
    },
  };
}

function groupedBars(subject: Subject, rows: readonly Comparison[]): Drawing {
  const { layout, cells, study } = subject;
  const data: Datum[] = rows.map((row, i) => ({
    group: describeLabels(row.cell, layout.groups),
    series: describeLabels(row.cell, layout.series),
    ...meanWithInterval(row),
    voltSize: voltFacts(study, cells[i].runs[0])?.size ?? null,
    marks: marksOf(row),
  }));
  const [groups, series] = [distinct(data, "group"), distinct(data, "series")];
  const y = { type: "quantitative", title: scoreTitle(subject, rows), axis: { tickCount: 6 } } as const;
  const crowded = widestLabel(groups) > (subject.width - 80) / groups.length;
  const hasVolt = data.some(({ voltSize }) => voltSize !== null);
  const crosses = {
    mark: { type: "point", shape: "M-1,-1L1,1M-1,1L1,-1", size: 36, stroke: "black", strokeWidth: 1.3, opacity: 1 },
    encoding: {
      y: {
        field: "voltSize",
        type: "quantitative",
        title: "Merges chosen by VOLT (×)",
        axis: { orient: "right", grid: false, tickCount: 5 },
      },
    },
  } as const;
  return {
    caption: `Means over seeds, with 95% intervals.${hasVolt ? " Crosses are the merges that VOLT chose, on the right axis." : ""}${explainMarks(subject, rows)}`,
    data,
    spec: {
      ...fitted(subject, Math.min(170, 0.6 * subject.width), data),
      encoding: {
        x: {
          field: "group",
          type: "nominal",
          title: null,
          scale: { domain: groups },
          axis: { labelAngle: crowded ? -35 : 0, ticks: false, labelPadding: 5 },
        },
        xOffset: { field: "series", scale: { domain: series, paddingInner: 0.08 } },
      },
      layer: [
        {
          layer: [
            {
              mark: "bar",
              encoding: { y: { ...y, field: "mean", stack: null }, color: seriesColour(subject, series) },
            },
            {
              mark: { type: "rule", strokeWidth: 0.8 },
              encoding: { y: { ...y, field: "low" }, y2: { field: "high" } },
            },
            {
              transform: [{ calculate: "max(datum.high, datum.mean, 0)", as: "top" }],
              mark: { type: "text", baseline: "bottom", dy: -2, fontSize: 7 },
              encoding: { y: { ...y, field: "top" }, text: { field: "marks" } },
            },
          ],
        },
        ...(hasVolt ? [crosses] : []),
      ],
      resolve: { scale: { y: "independent" } },
    },
  };
}

export const drawScores: Draw = (subject) => {
  const rows = subject.comparisons();
  if (rows.every(({ mean }) => mean === null)) return undefined;
  const count = (axes: readonly string[]): number => new Set(rows.map(({ cell }) => describeLabels(cell, axes))).size;
  const [groups, series] = [count(subject.layout.groups), count(subject.layout.series)];
  const fits = series <= COLOURS.length && groups * (series + 1) * NARROWEST_BAR < subject.width;
  return groups > 1 && fits ? groupedBars(subject, rows) : barsInRows(subject, rows);
};

export const drawDifferences: Draw = (subject) => {
  const rows = subject.comparisons().filter(({ verdict }) => verdict !== "baseline");
  if (rows.every(({ delta }) => delta === null)) return undefined;
  const data = rows.map((row) => ({
    name: rowName(subject, row),
    delta: row.delta,
    low: row.low,
    high: row.high,
    p: row.p,
    verdict: row.verdict,
  }));
  const [{ baseline }, [{ margin }]] = [subject.study.record, rows];
  const title = `${scoreTitle(subject, rows)}, less that of ${describeLabels(baseline)}`;
  const x = { type: "quantitative", title, axis: { tickCount: Math.round(subject.width / 60) } } as const;
  const [y, color] = [rowAxis(data), verdictColour(data)];
  const shapes = {
    better: "triangle-up",
    worse: "triangle-down",
    ahead: "triangle-right",
    behind: "triangle-left",
    equivalent: "square",
    unclear: "circle",
    baseline: "circle",
  };
  const shape = {
    ...color,
    scale: {
      domain: color.scale.domain,
      range: color.scale.domain.map((verdict) => shapes[verdict as keyof typeof shapes]),
    },
  };
  return {
    caption: `Differences from the baseline, with 95% intervals that are corrected for all comparisons.${margin ? " The band is the margin of equivalence." : ""}${explainMarks(subject, rows)}`,
    data,
    spec: {
      ...fitted(subject, ROW_HEIGHT * data.length, data),
      layer: [
        {
          data: { values: margin ? [{ from: -margin, to: margin }] : [] },
          mark: { type: "rect", color: "black", opacity: 0.07 },
          encoding: { x: { ...x, field: "from" }, x2: { field: "to" } },
        },
        {
          data: { values: [{ zero: 0 }] },
          mark: { type: "rule", strokeWidth: 0.8 },
          encoding: { x: { ...x, field: "zero" } },
        },
        {
          mark: { type: "rule", strokeWidth: 1, color: "#555" },
          encoding: { y, x: { ...x, field: "low" }, x2: { field: "high" } },
        },
        {
          mark: { type: "point", filled: true, size: 40, opacity: 1 },
          encoding: { y, x: { ...x, field: "delta" }, color, shape },
        },
      ],
    },
  };
};
