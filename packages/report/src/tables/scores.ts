import { groupBy } from "@morphgrid/common";
import { scaleOf } from "@morphgrid/evaluation";
import type { Layout } from "@morphgrid/results";
import { type Comparison, describeLabels, digitsOf, isProvisional, meanEffort } from "@morphgrid/results";
import { marksOf, remarksOn } from "../marks.ts";
import { EFFORT_COLUMNS, STILL_IMPROVING_NOTE } from "./runs.ts";
import { fixed, type Table, type Value } from "./table.ts";

const MARKS = { better: "↑", worse: "↓", ahead: "↗", behind: "↘", equivalent: "=", unclear: "", baseline: "" };

/** One column's scores, of which the best on each test set is bold. A cell with missing runs cannot be the best. */
function scoreColumn(rows: readonly (Comparison | undefined)[]): Value[] {
  const merit = (row?: Comparison): number =>
    row?.mean == null || row.missing ? -Infinity : row.mean * (row.lowerIsBetter ? -1 : 1);
  const contests = [...groupBy(rows, (row) => row?.yardstick)].filter(([, rivals]) => rivals.length > 1);
  const best = new Map(contests.map(([yardstick, rivals]) => [yardstick, Math.max(...rivals.map(merit))]));
  return rows.map((row) => {
    if (row?.mean == null) return row ? "missing" : null;
    const marks = MARKS[row.verdict] + marksOf(row);
    return { value: row.mean, bold: !row.missing && merit(row) === best.get(row.yardstick), marks };
  });
}

/**
 * The table for a paper, with a row for each strategy. Its columns are the groups, such as language pairs, by the
 * first metric; or the metrics, if there is one group.
 */
export function scoreTable({ series, groups }: Layout, byMetric: readonly Comparison[][]): Table {
  const [main] = byMetric;
  const all = byMetric.flat();
  const strategies = [...groupBy(all, ({ cell }) => describeLabels(cell, series))];
  const columns: [string, Comparison[]][] =
    groups.length > 0
      ? [...groupBy(main, ({ cell }) => describeLabels(cell, groups))]
      : byMetric.map((rows) => [scaleOf(rows[0].metric).label, rows]);
  const values = columns.map(([, rows]) => {
    const own = new Map(rows.map((row) => [describeLabels(row.cell, series), row]));
    return scoreColumn(strategies.map(([name]) => own.get(name)));
  });
  const trained = all.some(({ parameters }) => parameters !== null);
  const effort = `The best epoch is that of the weights chosen on dev.${groups.length > 0 ? " It and the parameters are means over the columns." : ""}`;
  const what = groups.length > 0 ? `${scaleOf(main[0].metric).label}, as the mean` : "Means";
  return {
    columns: [
      ...series.map((title) => ({ title })),
      ...columns.map(([title, rows]) => ({ title, format: fixed(digitsOf(rows[0].metric)) })),
      ...(trained ? EFFORT_COLUMNS : []),
    ],
    rows: strategies.map(([, rows], i) => [
      ...series.map((axis) => rows[0].cell[axis]),
      ...values.map((column) => column[i]),
      ...(trained ? Object.values(meanEffort(rows)) : []),
    ]),
    notes: [
      `${what} over seeds. Bold is the best on its test set. ↑ is better than the baseline and ↓ worse, beyond the noise of seeds and test set.${all.some(({ verdict }) => verdict === "equivalent") ? " = is equivalent to it." : ""}${all.some(isProvisional) ? " ↗ and ↘ are only ahead and behind: one of the two has not converged." : ""}`,
      ...(trained ? [effort] : []),
      ...(all.some((row) => row.stillImproving) ? [`† ${STILL_IMPROVING_NOTE}`] : []),
      ...new Set(
        all
          .filter(({ mean }) => mean !== null)
          .flatMap((row) => remarksOn(row).map((note) => `? ${describeLabels(row.cell)}: ${note}.`)),
      ),
    ],
    cells: groups.length > 0 ? undefined : strategies.map(([, [{ cell }]]) => cell),
  };
}
