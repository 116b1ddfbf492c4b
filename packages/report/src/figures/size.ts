import { canonicalJson, groupBy } from "@morphgrid/common";
import type { CorpusFacts } from "@morphgrid/corpora";
import { describeShared } from "@morphgrid/results";
import { marksOf } from "../marks.ts";
import { type Draw, lineChart } from "./figure.ts";
import { explainMarks, meanWithInterval, scoreTitle } from "./scores.ts";

/** A line joins the cells whose settings differ only in `corpus.size`. */
export const drawSize: Draw = (subject) => {
  const { study, cells, layout } = subject;
  const points = cells.flatMap(({ labels, runs: [{ settings, steps }] }, index) => {
    const facts = study.manifest(steps.corpus)?.facts as CorpusFacts | undefined;
    const rest = canonicalJson({ ...settings, seed: 0, corpus: { ...(settings.corpus as object), size: 0 } });
    return facts ? { labels, index, rest, pairs: facts.pairs.train } : [];
  });
  const lines = [...groupBy(points, ({ rest }) => rest).values()].filter((line) =>
    line.some(({ pairs }) => pairs !== line[0].pairs),
  );
  if (lines.length === 0) return undefined;
  const rows = subject.comparisons();
  const data = lines.flatMap((line) => {
    const series =
      describeShared(
        line.map(({ labels }) => labels),
        [...layout.groups, ...layout.series],
      ) || "all runs";
    return line.map(({ pairs, index }) => ({
      series,
      pairs,
      ...meanWithInterval(rows[index]),
      marks: marksOf(rows[index]),
    }));
  });
  const values = [...new Set(data.map(({ pairs }) => pairs))];
  const x = {
    field: "pairs",
    type: "quantitative",
    title: "Training pairs",
    scale: { type: "log", nice: false, padding: 24 },
    axis: { values, format: ",d" },
  };
  const y = { field: "mean", type: "quantitative", title: scoreTitle(subject, rows), scale: { zero: false } };
  const intervals = {
    mark: { type: "rule", color: "#999" },
    encoding: { y: { ...y, field: "low" }, y2: { field: "high" } },
  };
  const marks = { mark: { type: "text", align: "left", dx: 5, fontSize: 7 }, encoding: { text: { field: "marks" } } };
  const drawn = lines.flat().map(({ index }) => rows[index]);
  return {
    caption: `Means over seeds, with 95% intervals.${explainMarks(subject, drawn)}`,
    data,
    spec: lineChart(subject, data, x, y, intervals, marks),
  };
};
