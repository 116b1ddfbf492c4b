import { groupBy } from "@morphgrid/common";
import type { RunRecord } from "@morphgrid/store";
import { describeShared, type Study } from "../study.ts";
import { COLOURS, type Draw, distinct } from "./figure.ts";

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

export const drawVolt: Draw = ({ study, cells, layout, width }) => {
  const searches = groupBy(cells, ({ runs }) => voltFacts(study, runs[0]));
  const data = [...searches].flatMap(([facts, own]) => {
    const name =
      describeShared(
        own.map(({ labels }) => labels),
        layout.groups.length > 0 && searches.size > 2 ? layout.groups : layout.series,
      ) || "VOLT";
    return (
      facts?.curve.map(({ size, score, gain }) => ({ name, size, score, gain, chosen: Number(size === facts.size) })) ??
      []
    );
  });
  if (data.length === 0) return undefined;
  const names = distinct(data, "name");
  const columns = Math.max(1, Math.min(names.length, Math.round(width / 150)));
  return {
    caption: "What each step in size gains by VOLT's criterion. It chooses the largest gain, which is marked.",
    data,
    spec: {
      data: { values: data },
      facet: {
        field: "name",
        type: "nominal",
        sort: names,
        title: null,
        header: { labelLimit: width / columns, labelPadding: 2 },
      },
      columns,
      spacing: 10,
      spec: {
        width: (width - 10) / columns - 56,
        height: columns > 1 ? 70 : 110,
        encoding: {
          x: { field: "size", type: "quantitative", title: "Merges", axis: { tickCount: 4, format: "~s" } },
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
      resolve: { scale: { y: "independent" }, axis: { x: "independent" } },
    },
  };
};
