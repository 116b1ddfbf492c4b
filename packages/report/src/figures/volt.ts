import { groupBy } from "@morphgrid/common";
import { describeShared, type Study } from "@morphgrid/results";
import type { RunRecord } from "@morphgrid/store";
import { COLOURS, type Draw, panels } from "./figure.ts";

interface VoltFacts {
  size: number;
  curve: { size: number; score: number; gain: number | null }[];
}

export function voltFacts({ manifest }: Study, { steps }: RunRecord): VoltFacts | undefined {
  const found = [steps.targetSegmenter, steps.sourceSegmenter]
    .map(manifest)
    .find((step) => (step?.settings.learn as { method?: string })?.method === "volt");
  return found?.facts as VoltFacts | undefined;
}

export const drawVolt: Draw = (subject) => {
  const { study, cells } = subject;
  const searches = [...groupBy(cells, ({ runs }) => voltFacts(study, runs[0]))].flatMap(([facts, own]) =>
    facts ? { facts, labels: own.map(({ labels }) => labels) } : [],
  );
  const all = searches.flatMap(({ labels }) => labels);
  const telling = study.record.axes.filter((axis) => all.some((labels) => labels[axis] !== all[0][axis]));
  const names = searches.map(({ labels }) => describeShared(labels, telling) || "VOLT");
  const data = searches.flatMap(({ facts }, i) => {
    const name = names.indexOf(names[i]) < i ? `${names[i]} (${i + 1})` : names[i];
    return facts.curve.map(({ size, score, gain }) => ({
      name,
      size,
      score,
      gain,
      chosen: Number(size === facts.size),
    }));
  });
  if (data.length === 0) return undefined;
  const { frame, panelWidth } = panels(subject, data, 150);
  return {
    caption: "What each step in size gains by VOLT's criterion. It chooses the largest gain, which is marked.",
    data,
    spec: {
      ...frame,
      spec: {
        width: panelWidth - 56,
        height: frame.columns > 1 ? 70 : 110,
        encoding: {
          x: { field: "size", type: "quantitative", title: "Merges", axis: { tickCount: 3, format: "~s" } },
          y: {
            field: "gain",
            type: "quantitative",
            title: "Gain",
            axis: { tickCount: 4, format: "~e", minExtent: 32, labelFlush: true },
          },
        },
        layer: [
          { mark: { type: "line", strokeWidth: 1, color: COLOURS[0] } },
          {
            transform: [{ filter: "datum.chosen" }],
            mark: { type: "point", filled: true, size: 36, color: COLOURS[5], opacity: 1 },
          },
        ],
      },
    },
  };
};
