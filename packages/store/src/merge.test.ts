import { expect, test } from "vitest";
import { mergeRecords } from "./merge.ts";
import type { ExperimentRecord } from "./records.ts";

function part(label: string, varied: string[], settings: object, corpus = "corpus-a"): ExperimentRecord {
  const run = { name: `x/${label}/seed1`, cell: { axis: label }, seed: 1, settings, recipe: label, steps: { corpus } };
  return { name: "x", axes: ["axis"], baseline: {}, varied, runs: [run] } as unknown as ExperimentRecord;
}

const merge = (varied: string, ours: object, theirs: object, corpus?: string) =>
  mergeRecords(part("a", [varied], ours), part("b", [varied], theirs, corpus), (what) => what).runs.length;

test.each<[string, object, object]>([
  ["training.maxEpochs", { training: { maxEpochs: 2 } }, { training: { tolerance: 1 } }],
  ["segmentation", { segmentation: { method: "bpe", merges: 9 } }, { segmentation: { method: "char" } }],
  ["model.kind", { model: { kind: "subwords", width: 8 } }, { model: { kind: "latent", width: 8, features: 3 } }],
])("cells that differ only along %s are merged", (varied, ours, theirs) => {
  expect(merge(varied, ours, theirs)).toBe(2);
});

test.each<[string, object, object, string]>([
  ["training.warmup", { training: { warmup: 1, maxEpochs: 2 } }, { training: { warmup: 2 } }, "training.maxEpochs 2"],
  ["model.kind", { model: { kind: "subwords", width: 8 } }, { model: { kind: "latent", width: 16 } }, "model.width 8"],
  ["segmentation", { decoding: { beam: 5 } }, { decoding: { beam: 1 } }, "decoding.beam 5"],
])("along %s, a difference off the axis is named", (varied, ours, theirs, named) => {
  expect(() => merge(varied, ours, theirs)).toThrow(named);
});

test("of two parts with one cell each, the first is the baseline, unless their corpora differ", () => {
  const baselineWith = (corpus: string) =>
    mergeRecords(part("a", ["corpus"], {}), part("b", ["corpus"], {}, corpus), String).baseline;
  expect(["corpus-a", "corpus-b"].map(baselineWith)).toEqual([{ axis: "a" }, {}]);
});

test("another corpus is refused unless an axis varies it", () => {
  expect(() => merge("segmentation", {}, {}, "corpus-b")).toThrow("another corpus");
  expect(merge("corpus.size", {}, {}, "corpus-b")).toBe(2);
});
