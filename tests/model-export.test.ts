import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { json, morphgrid, TOY, toyPairs, toyProject } from "./support/cli.ts";
import { peer } from "./support/python.ts";

const WITH_LIBRARIES = { env: { MORPHGRID_PYTHON: peer("python") } };
const SOURCES = toyPairs(700)
  .slice(600)
  .map((pair) => pair.split("\t")[0]);
const ODD = [
  "",
  " of do\u00adg ,(in  lake)",
  "in Łódź, the catfish 🐟.",
  "the dog. on road! of fish.",
  "in c+t, the ca\u0308t.",
];
let project: string;

beforeAll(async () => {
  const cell = {
    bpe: {},
    unigram: {
      segmentation: { method: "unigram", pieces: 50 },
      model: { activation: "relu", rotary: false, encoderLayers: 2 },
    },
    char: { segmentation: "char" },
    morfessor: { segmentation: "morfessor", training: { maxEpochs: 1 } },
    recurrent: { model: { architecture: "recurrent" }, training: { maxEpochs: 1 } },
  };
  project = toyProject({
    corpus: { ...TOY.corpus, letters: "+" },
    training: { ...TOY.training, maxEpochs: 6 },
    grid: { cell },
  });
  expect((await json(project, "run toy.yaml")).steps.failed).toBe(0);
});

test.each(["bpe", "unigram", "char"])("exported, the %s model translates as it does here", async (cell) => {
  const input = [...ODD, ...SOURCES].join("\n");
  const { stderr } = await morphgrid(
    project,
    `model export toy/${cell}/seed1 --to ctranslate2 --out ${cell}`,
    WITH_LIBRARIES,
  );
  expect(stderr).toContain("Wrote");
  const ours = (await morphgrid(project, `translate toy/${cell}/seed1 --beam 1`, { input })).stdout;
  const theirs = await execa(peer("python"), [join(project, cell, "translate.py"), "--beam=1", "--threads=1"], {
    input,
    stripFinalNewline: false,
  });
  expect([theirs.stdout, new Set(ours.split("\n")).size > 20]).toEqual([ours, true]);
});

test.each([
  ["morfessor", "tokenizers cannot hold its source segmenter"],
  ["recurrent", "CTranslate2 has no such model"],
])("the %s cell says why it cannot be exported", async (cell, why) => {
  const { stderr } = await morphgrid(project, `model export toy/${cell}/seed1 --out refused`, WITH_LIBRARIES);
  expect([stderr, existsSync(join(project, "refused"))]).toEqual([
    expect.stringMatching(`cannot be exported: .*${why}`),
    false,
  ]);
});

test("a folder with files in it is left alone", async () =>
  expect((await morphgrid(project, "model export toy/bpe/seed1 --out .")).stderr).toContain("is not empty"));
