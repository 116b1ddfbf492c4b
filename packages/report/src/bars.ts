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

/** A bar for each cell, in a panel for each baseline. A cell without results keeps its labelled place. */
export function barFigure(record: ExperimentRecord, rows: readonly Comparison[], testSet: string): TopLevelSpec {
  const compared = record.axes.filter((axis) => axis in record.baseline);
  const barAxes = compared.length > 0 ? compared : record.axes;
  const panelAxes = record.axes.filter((axis) => !barAxes.includes(axis));
  const panels = groupBy(rows, (row) => describeLabels(row.cell, panelAxes));
  const values = [...panels].flatMap(([panel, cells]) =>
    cells.map((row) => {
      const { mean, meanLow, meanHigh, scores, copy, verdict } = row;
      // With two seeds an interval can reach past the ends of the scale.
      const [low, high] = [meanLow, meanHigh].map((end) => end && Math.min(100, Math.max(0, end)));
      return { panel, bar: barLabel(row, barAxes), mean, low, high, scores, copy, verdict };
    }),
  );
  const verdicts = Object.entries(COLOURS).filter(([verdict]) => rows.some((row) => row.verdict === verdict));
  const x = { type: "quantitative", title: `${METRICS[rows[0].metric].label} on ${testSet}` } as const;
  const y = { field: "bar", type: "nominal", title: null, sort: null } as const;
  const key = "Bars: mean. Dots: seeds. Lines: 95% interval of the mean. Dashes: copying the source.";
  return {
    title: {
      text: record.name,
      subtitle: rows.some((row) => row.stillImproving) ? [key, "† Still improving when training ended."] : key,
    },
    data: { values },
    facet: { row: { field: "panel", sort: [...panels.keys()], title: null } },
    resolve: { scale: { y: "independent" } },
    spec: {
      width: 420,
      height: { step: 26 },
      layer: [
        // Invisible, and first: it gives every cell its row, in the grid's order.
        { mark: { type: "point", opacity: 0 }, encoding: { y, x: { ...x, datum: 0 } } },
        {
          mark: { type: "bar", height: 18 },
          encoding: {
            y,
            x: { ...x, field: "mean", stack: null },
            color: {
              field: "verdict",
              title: null,
              scale: { domain: verdicts.map(([name]) => name), range: verdicts.map(([, colour]) => colour) },
            },
          },
        },
        { mark: { type: "rule", strokeDash: [4, 3] }, encoding: { x: { ...x, field: "copy", aggregate: "max" } } },
        { mark: { type: "rule", strokeWidth: 1.2 }, encoding: { y, x: { ...x, field: "low" }, x2: { field: "high" } } },
        {
          transform: [{ flatten: ["scores"], as: ["score"] }],
          mark: { type: "circle", size: 26, fill: "white", stroke: "black", strokeWidth: 1, opacity: 1 },
          encoding: { y, x: { ...x, field: "score" } },
        },
      ],
    },
    config: {
      font: "Helvetica, Arial, sans-serif",
      view: { stroke: null },
      title: { anchor: "start", fontSize: 14, subtitleFontSize: 11, subtitleColor: "#444", offset: 10 },
      axis: { labelFontSize: 11, titleFontSize: 11, gridColor: "#e8e8e8" },
      axisY: { labelLimit: 420, ticks: false, labelPadding: 6 },
      legend: { orient: "bottom", labelFontSize: 11 },
      header: { labelOrient: "top", labelAnchor: "start", labelFontSize: 12, labelFontWeight: "bold", labelPadding: 4 },
    },
  };
}
