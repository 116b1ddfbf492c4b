import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../tests/support/files.ts";
import { loadExperiment } from "./load.ts";

const HEAD = `corpus:
  source: en
  target: fi
  train: train.tsv
  dev: { holdOut: 10 }
  test: { source: test.en, target: test.fi }
`;

function load(rest: string, overrides: string[] = [], files = {}) {
  return loadExperiment(
    join(folderWith({ "study.yaml": HEAD + rest, ...files }), "study.yaml"),
    overrides,
    "/elsewhere",
  );
}

const GRID = `grid:
  segmentation:
    bpe: { method: bpe, merges: 500 }
    char: char
  corpus.size: { 5000: 5000, 100: 100 }
  seed: [1, 2]
`;

test("expands a grid in the order written, without its excluded cells and runs", async () => {
  const { name, cells, baseline } = await load(
    `${GRID}exclude:\n  - { segmentation: char, corpus.size: 100 }\n  - { segmentation: [char], seed: 2 }`,
  );
  expect([name, baseline]).toEqual(["study", { segmentation: "bpe" }]);
  expect(cells.map(({ labels, seeds, settings }) => [...Object.values(labels), settings.corpus.size, seeds])).toEqual([
    ["bpe", "5000", 5000, [1, 2]],
    ["bpe", "100", 100, [1, 2]],
    ["char", "5000", 5000, [1]],
  ]);
});

test("presets and whole groups of settings can be axes", async () => {
  const { cells } = await load(`training:
  maxEpochs: 7
grid:
  extends: [tiny, base]
  recipe:
    plain: {}
    mixed: { segmentation: { target: char }, model: { dropout: 0.3 } }`);
  expect(cells.map(({ settings: { model, training } }) => [model.width, model.dropout, training.maxEpochs])).toEqual([
    [128, "auto", 7],
    [128, 0.3, 7],
    [512, "auto", 7],
    [512, 0.3, 7],
  ]);
  expect(cells[1].settings.segmentation).toEqual({
    source: { method: "bpe", merges: 2000, dropout: 0 },
    target: { method: "char" },
  });
});

test("an axis for one setting refines an axis for its group, in either order", async () => {
  const { cells } = await load("grid:\n  segmentation.merges: [7]\n  segmentation: [{ method: bpe, dropout: 0.2 }]");
  expect(cells[0].settings.segmentation).toMatchObject({ merges: 7, dropout: 0.2 });
});

test.each([
  "a: { x: { model: { dropout: 0.1 } } }\n  b: { p: {}, q: { model: { dropout: 0.5 } } }",
  "segmentation.merges: [7]\n  segmentation: [{ method: bpe, merges: 9 }]",
])("two axes that set one key are an error: %j", async (axes) => {
  await expect(load(`grid:\n  ${axes}`)).rejects.toThrow(
    /:9: the axes ".*" and ".*" both set (model.dropout|segmentation.merges)/,
  );
});

test("a segmentation setting without a method reaches every cell, or is an error", async () => {
  const { cells } = await load("segmentation: { joint: false }\ngrid: { segmentation: [bpe, unigram, morfessor] }");
  expect(cells.map(({ settings }) => settings.segmentation)).toMatchObject(
    ["bpe", "unigram", "morfessor"].map((method) => ({ method, joint: false })),
  );
  const sides = await load(
    "segmentation: { merges: 9 }\ngrid: { segmentation.source.merges: [7], segmentation.target: [bpe] }",
  );
  expect(sides.cells[0].settings.segmentation).toMatchObject({ source: { merges: 7 }, target: { merges: 9 } });
  await expect(load("segmentation: { merges: 9 }\ngrid: { segmentation: [bpe, unigram] }")).rejects.toThrow(
    /:7: segmentation.merges is not a setting/,
  );
});

test("a label that is made from a value holds no folder or secret", async () => {
  const { cells } = await load(
    `grid:\n  corpus.train: [/home/ada/a.tsv, { url: "https://host/b.tsv?token=abc", sha256: ${"a".repeat(64)} }]`,
  );
  expect(cells.map(({ labels }) => labels["corpus.train"])).toEqual(["…/a.tsv", expect.stringContaining("b.tsv?…-")]);
});

test("a file name is relative to the file that gives it, or to the working folder after --set", async () => {
  const folder = folderWith({
    "a/parent.yaml": `extends: small\n${HEAD}`,
    "b/child.yaml": "extends: ../a/parent.yaml\ncorpus: { dev: dev.tsv }",
  });
  const [{ corpus, settings }] = (
    await loadExperiment(join(folder, "b/child.yaml"), ["corpus.test.target=mine.fi"], "/elsewhere")
  ).cells;
  expect(corpus).toMatchObject({
    train: join(folder, "a/train.tsv"),
    dev: join(folder, "b/dev.tsv"),
    test: { source: join(folder, "a/test.en"), target: "/elsewhere/mine.fi" },
  });
  expect(settings.model.width).toBe(256);
});

test("--set changes settings, narrows axes and adds them", async () => {
  const sets = [
    "training.maxEpochs=9",
    "seed=[3,4]",
    "segmentation=bpe",
    "grid.segmentation.bpe.merges=50",
    "corpus.size=100",
    "grid.model.dropout=[0,0.1]",
  ];
  const { cells } = await load(GRID, sets);
  expect(
    cells.map(({ seeds, settings }) => [
      seeds,
      settings.training.maxEpochs,
      settings.segmentation,
      settings.model.dropout,
    ]),
  ).toMatchObject([
    [[3, 4], 9, { merges: 50 }, 0],
    [[3, 4], 9, { merges: 50 }, 0.1],
  ]);
});

test.each([
  ["trainng: {}", /study.yaml:7: trainng is not a setting. Did you mean "training"\?$/],
  ["training:\n  maxepoch: 3", /:8: training.maxepoch is not a setting. Did you mean "maxEpochs"/],
  ["training:\n  maxEpochs: many", /:8: training.maxEpochs must be a number, not "many"/],
  ["model: { dropout: 2 }", /:7: model.dropout must be below 1, not 2/],
  ["model: { heads: 5 }", /must be a multiple of twice model.heads/],
  [
    "grid:\n  segmentation:\n    a: bpe\n    b: { method: bpe, mergs: 3 }",
    /:10: segmentation.mergs is not a setting. Did you mean "merges"/,
  ],
  [
    "grid:\n  segmentation:\n    v: { method: magic }",
    /:9: segmentation.method must be one of bpe, volt, .*, not "magic"/,
  ],
  ["grid:\n  segmentaton: [bpe]", /:8: the axis "segmentaton" is not a setting. Did you mean "segmentation"/],
  ["grid:\n  model.widht: [8]", /:8: model.widht is not a setting. Did you mean "width"/],
  ["grid:\n  seed: [1, 1]", /:8: the axis "seed" has "1" twice/],
  ["grid:\n  seed: [1.5]", /:8: seed must be a whole number/],
  ["grid:\n  corpus.dev: [{ holdout: 3 }]", /:8: corpus.dev.holdout is not a setting. Did you mean "holdOut"/],
  [`${GRID}baseline: { segmentation: bep }`, /:13: the axis "segmentation" has no "bep". Did you mean "bpe"/],
  [`${GRID}exclude: [{ seed: [1, 2] }]`, /:13: every cell is excluded/],
  ["extends: huge", /:7: extends "huge", which is neither a preset \(base, small, tiny, words\) nor a file/],
  ["extends: study.yaml", /ends up extending itself/],
  ["name: a/b", /:7: name: use letters/],
  ["seed: 1\nseed: 2", /:8: Map keys must be unique/],
  ["grid:\n  corpus: { a: {}, b: { source: fi, target: en } }", /both en→fi and fi→en.*reverse: true/],
  [
    `grid:\n${["seed", "model.width", "corpus.size"].map((axis) => `  ${axis}: [${[...Array(30).keys()]}]`).join("\n")}`,
    /27,000 runs; the limit/,
  ],
])("explains %j", (text, message) => expect(load(text)).rejects.toThrow(message));

test.each([
  ["training.epochs=3", /^--set training.epochs=3: training.epochs is not a setting/],
  ["maxEpochs", /expected KEY=VALUE/],
  ["segmentation.merges=3", /the axis "segmentation" sets this too/],
])("explains --set %s", (override, message) => expect(load(GRID, [override])).rejects.toThrow(message));
