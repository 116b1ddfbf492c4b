import { groupBy } from "@morphgrid/common";
import { METRICS } from "@morphgrid/evaluation";
import type { ExperimentRecord } from "@morphgrid/store";
import type { TopLevelSpec } from "vega-lite";
import type { Comparison } from "./comparison.ts";
import { describeLabels } from "./verdicts.ts";

/** From the Okabe–Ito palette, which stays distinct with colour blindness. */
const COLOURS = { baseline: "#999999", better: "#009e73", worse: "#d55e00", unclear: "#56b4e9" };

function barLabel(row: Comparison, axes: readonly string[]): string {
  const remarks = [row.missing, ...row.shortfalls].filter(Boolean).join("; ");
  return `${describeLabels(row.cell, axes) || "all runs"}${row.stillImproving ? " †" : ""}${remarks && ` (${remarks})`}`;
}

type Panel = Extract<TopLevelSpec, { vconcat: unknown }>["vconcat"][number];

function barPanel(
  title: string,
  rows: readonly Comparison[],
  axes: readonly string[],
  x: object,
  color: object,
): Panel {
  const values = rows.map((row) => {
    // With two seeds an interval can reach past the ends of the scale.
    const [low, high] = [row.meanLow, row.meanHigh].map((end) => end && Math.min(100, Math.max(0, end)));
    return {
      bar: barLabel(row, axes),
      mean: row.mean,
      low,
      high,
      scores: row.scores,
      copy: row.copy,
      verdict: row.verdict,
    };
  });
  const y = { field: "bar", type: "nominal", title: null, scale: { domain: values.map(({ bar }) => bar) } } as const;
  return {
    title: title ? { text: title, fontSize: 12, offset: 4 } : undefined,
    data: { values },
    width: 420,
    height: 26 * values.length,
    layer: [
      { mark: { type: "bar", height: 18 }, encoding: { y, x: { ...x, field: "mean", stack: null }, color } },
      {
        mark: { type: "tick", color: "black", size: 26, thickness: 1, opacity: 0.6 },
        encoding: { y, x: { ...x, field: "copy" } },
      },
      { mark: { type: "rule", strokeWidth: 1.2 }, encoding: { y, x: { ...x, field: "low" }, x2: { field: "high" } } },
      {
        transform: [{ flatten: ["scores"], as: ["score"] }],
        mark: { type: "circle", size: 26, fill: "white", stroke: "black", strokeWidth: 1, opacity: 1 },
        encoding: { y, x: { ...x, field: "score" } },
      },
    ],
  };
}

/** A bar for each cell, in a panel for each baseline. A cell without results keeps its labelled place. */
export function barFigure(record: ExperimentRecord, rows: readonly Comparison[], testSet: string): TopLevelSpec {
  const compared = record.axes.filter((axis) => axis in record.baseline);
  const barAxes = compared.length > 0 ? compared : record.axes;
  const panelAxes = record.axes.filter((axis) => !barAxes.includes(axis));
  const panels = groupBy(rows, (row) => describeLabels(row.cell, panelAxes));
  const highest = rows.reduce((top, row) => Math.max(top, row.meanHigh ?? 0, row.copy ?? 0, ...row.scores), 1);
  const scale = { domain: [0, Math.min(100, highest)], nice: true };
  const x = { type: "quantitative", title: `${METRICS[rows[0].metric].label} on ${testSet}`, scale };
  const verdicts = Object.entries(COLOURS).filter(([verdict]) => rows.some((row) => row.verdict === verdict));
  const palette = { domain: verdicts.map(([name]) => name), range: verdicts.map(([, colour]) => colour) };
  const color = { field: "verdict", title: null, scale: palette };
  const key = ["Bars: means, with 95% intervals. Dots: seeds. Upright line: copying the source."];
  if (rows.some((row) => row.stillImproving)) key.push("† Still improving when training ended.");
  return {
    title: { text: record.name, subtitle: key },
    vconcat: [...panels].map(([title, cells]) => barPanel(title, cells, barAxes, x, color)),
    config: {
      font: "Helvetica, Arial, sans-serif",
      view: { stroke: null },
      title: { anchor: "start", fontSize: 14, subtitleFontSize: 11, subtitleColor: "#444", offset: 10 },
      axis: { labelFontSize: 11, titleFontSize: 11, gridColor: "#e8e8e8" },
      axisY: { labelLimit: 420, ticks: false, labelPadding: 6 },
      legend: { orient: "bottom", labelFontSize: 11 },
    },
  };
}
