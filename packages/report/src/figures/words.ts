import { insightOf } from "@morphgrid/results";
import { ATTRIBUTES_FILE, type DescribedWord, PLACES_FILE, type PlacedForm } from "@morphgrid/store";
import {
  COLOURS,
  type Draw,
  distinct,
  nameOf,
  panels,
  ROW_HEIGHT,
  SHAPES,
  type Subject,
  seriesColour,
} from "./figure.ts";

const MAX_PANELS = 12;
/** A fainter prediction cannot be seen. */
const FAINTEST = 0.05;

/** A file of each cell's first finished seed, for the cells that share the first such cell's words. */
function readFirstSeeds<Item>(subject: Subject, file: string): { name: string; items: Item[] }[] {
  const found = subject.cells.flatMap(({ labels, runs }) => {
    const text = runs.map((run) => insightOf(subject.study, run, file)).find(Boolean);
    return text ? { name: nameOf(subject, labels), corpus: runs[0].steps.corpus, items: JSON.parse(text) } : [];
  });
  return found.filter(({ corpus }) => corpus === found[0].corpus).slice(0, MAX_PANELS);
}

export const drawLemmas: Draw = (subject) => {
  const byPos = subject.settings.colour === "pos";
  const data = readFirstSeeds<PlacedForm>(subject, PLACES_FILE).flatMap(({ name, items }) =>
    items.map(([lemma, pos, x, y]) => ({ name, series: byPos ? pos : lemma, x, y })),
  );
  if (data.length === 0) return undefined;
  const { frame, panelWidth } = panels(subject, data, 150);
  const names = distinct(data, "series");
  const color = seriesColour(subject, names);
  const place = { type: "quantitative", axis: null, scale: { zero: false, nice: false, padding: 6 } } as const;
  return {
    caption: `Lemma vectors of training forms, by t-SNE, coloured by ${byPos ? "part of speech" : "lemma, which is named by its shortest form"}. Only nearness means anything, and only the first corpus is shown.`,
    data,
    spec: {
      ...frame,
      resolve: { scale: { x: "independent", y: "independent" } },
      spec: {
        width: panelWidth - 10,
        height: 0.8 * Math.min(200, panelWidth),
        view: { stroke: "#cccccc" },
        mark: { type: "point", filled: true, size: 14, opacity: 0.8 },
        encoding: {
          x: { ...place, field: "x" },
          y: { ...place, field: "y" },
          color,
          shape: { ...color, scale: { domain: names, range: SHAPES } },
        },
      },
    },
  };
};

export const drawAttributes: Draw = (subject) => {
  const systems = readFirstSeeds<DescribedWord>(subject, ATTRIBUTES_FILE);
  if (systems.length === 0) return undefined;
  const data = systems[0].items.flatMap(({ word, attributes }, i) => {
    const rows = [
      { system: "reference", values: Object.fromEntries(attributes.map((attribute) => [attribute, 1])) },
      ...systems.map(({ name, items }) => ({ system: name, values: items[i].values })),
    ];
    const shown = new Set(rows.flatMap(({ values }) => Object.keys(values).filter((name) => values[name] >= FAINTEST)));
    return rows.flatMap(({ system, values }) =>
      [...shown].map((attribute) => ({ name: word, system, attribute, value: values[attribute] ?? 0 })),
    );
  });
  const words = distinct(data, "name");
  const labelWidth = 4.4 * Math.max(...distinct(data, "system").map(({ length }) => length)) + 15;
  const columns = words.map((word) =>
    distinct(
      data.filter(({ name }) => name === word),
      "attribute",
    ),
  );
  const step = Math.min(22, (subject.width - labelWidth - 12 * words.length) / columns.flat().length);
  return {
    caption:
      "The attributes of some dev words, and how strongly each model predicts them. Other attributes are near 0. Only the first corpus is shown.",
    data,
    spec: {
      data: { values: data },
      facet: { column: { field: "name", type: "nominal", title: null, sort: words, header: { labelPadding: 3 } } },
      spacing: 12,
      resolve: { scale: { x: "independent" } },
      spec: {
        width: { step },
        height: { step: ROW_HEIGHT },
        mark: { type: "rect", stroke: "white", strokeWidth: 1 },
        encoding: {
          x: { field: "attribute", type: "nominal", title: null, sort: null, axis: { labelAngle: -90 } },
          y: { field: "system", type: "nominal", title: null, scale: { domain: distinct(data, "system") } },
          color: {
            field: "value",
            type: "quantitative",
            title: null,
            scale: { domain: [0, 1], range: ["#f0f0f0", COLOURS[0]] },
            legend: { gradientLength: 80, gradientThickness: 6 },
          },
        },
      },
    },
  };
};
