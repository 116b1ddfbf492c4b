import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json, morphgrid, stepFolders, TOY, testOutputs, toyPairs, toyProject } from "./support/cli.ts";
import { row, toyTreebank } from "./support/treebank.ts";

const [english, finnish] = [0, 1].map((side) => toyPairs(600).map((pair) => pair.split("\t")[side]));
const FILES = {
  "en.conllu": toyTreebank(english),
  "fi.conllu": toyTreebank(finnish.slice(0, 200)),
  "en.stream": ["^in/in<pr>$ ^from/from<pr>$ ^dog/dog<n><sg>$"],
};
const TREEBANK = { treebank: { train: "fi.conllu", dev: "fi.conllu", width: 16, characterWidth: 8, epochs: 10 } };

function manifests(project: string, kind: string) {
  return stepFolders(project, `${kind}-`).map((folder) =>
    JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")),
  );
}

test("every use of tags is a cell, on one shared tagger, with the same updates and tag-free output", async () => {
  const tagging = {
    none: "none",
    both: { source: "pos", target: "morphology", noise: 0.1 },
    dummy: { source: "dummy", target: "dummy", sharing: "outputs" },
    layers: { target: "pos+features", sharing: "decoders" },
    multitask: { target: "pos+features", approach: "multitask", weight: "gradnorm" },
    curriculum: { source: "pos", curriculum: { rounds: 3 } },
  };
  const project = toyProject(
    {
      annotation: { fi: TREEBANK, en: { analyses: "en.stream" } },
      segmentation: { ...TOY.segmentation, dropout: 0.1 },
      training: { ...TOY.training, maxEpochs: 3 },
      grid: { tagging, "model.architecture": ["transformer", "recurrent"] },
      exclude: [{ "model.architecture": "recurrent", tagging: ["none", "dummy", "curriculum"] }],
    },
    FILES,
  );
  const { steps } = await json(project, "run toy.yaml");
  expect(steps).toMatchObject({ ran: steps.total, failed: 0 });
  expect(["tagger", "annotate", "segmenter", "review"].map((kind) => manifests(project, kind).length)).toEqual([
    1, 2, 1, 2,
  ]);

  const finished = manifests(project, "train").filter(({ facts }) => facts.epochs === 3);
  expect(finished.map(({ facts }) => facts.updates)).toEqual(Array(9).fill(finished[0].facts.updates));
  const balanced = finished.find(({ settings }) => settings.tagging?.weight === "gradnorm");
  expect(Object.keys(balanced.curve[0])).toEqual(
    expect.arrayContaining([
      "trainLoss",
      "trainTagLoss",
      "devTagLoss",
      "devTagAccuracy",
      "devFeatureAccuracy",
      "tagWeight",
    ]),
  );
  const results: { cell: { tagging: string }; tagAccuracy: number | null }[] = await json(project, "results toy");
  const untagged = results.filter(({ tagAccuracy }) => tagAccuracy === null).map(({ cell }) => cell.tagging);
  expect(untagged).toEqual(["none", "curriculum"]);
  for (const text of testOutputs(project, "translate")) expect(text).toMatch(/^(?:(?!.*(tag|task))[a-zä,. ]+\n){60}$/);

  const [{ inputs }] = finished.filter(({ settings, inputs }) => settings.round && inputs.review);
  expect(manifests(project, "review").find(({ key }) => key === inputs.review).facts.featureErrorRates).toHaveProperty(
    "Case=Ine",
  );
  for (const cell of ["both/recurrent", "dummy/transformer", "curriculum/transformer"]) {
    const { stdout, stderr } = await morphgrid(project, `translate ${cell}/seed1`, {
      input: "in dogs, pr <s>.\n\nof cat.\n",
    });
    expect(stdout, stderr).toMatch(/^[^@\n]+\n\n[^@\n]+\n$/);
  }
  expect((await morphgrid(project, "job write toy.yaml curriculum/transformer/seed1 --out job")).stderr).toContain(
    "has a curriculum",
  );
});

test("supplied CoNLL-U decides the words of every cell, and words that look like tags stay words", async () => {
  const odd = "NOUN <s> </s> tag";
  const pairs = Array.from({ length: 200 }, (_, i) => `${english[i]}\t${odd} ${finnish[i]}`);
  const oddRows = (text: string): string[] =>
    [...odd.split(" "), ...text.split(" ")].map((form, i) => row(`${i + 1} ${form} _ ${i < 4 ? "X" : "NOUN"}`));
  const project = toyProject(
    {
      annotation: { fi: { conllu: "odd.conllu" }, en: { conllu: ["en.conllu"] } },
      segmentation: "word",
      training: { ...TOY.training, maxEpochs: 30 },
      grid: { tagging: { none: {}, both: { source: "pos", target: "pos" } } },
    },
    { ...FILES, "train.tsv": pairs, "odd.conllu": finnish.slice(0, 200).flatMap((text) => [...oddRows(text), ""]) },
  );
  expect((await json(project, "run toy.yaml")).steps.failed).toBe(0);
  for (const folder of stepFolders(project, "encode"))
    expect(JSON.parse(readFileSync(join(folder, "codec.json"), "utf8")).tokens).toContain("talossa,");
  for (const text of testOutputs(project, "translate"))
    expect(text.split("\n").filter((line) => line.startsWith(`${odd} `))).toHaveLength(60);

  const input = `${english[500]}\n`;
  expect((await morphgrid(project, "translate both/seed1", { input })).stderr).toContain("add --conllu FILE");
  expect((await morphgrid(project, "translate both/seed1 --conllu en.conllu", { input })).stdout).toContain(odd);

  writeFileSync(join(project, "en.conllu"), FILES["en.conllu"].with(2, row("2 dgo dog NOUN")).join("\n"));
  const { exitCode, stderr } = await morphgrid(project, "run toy.yaml");
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/en\.conllu:\d+: the token "\w+" does not line up/)]);
});

test.each([
  [{ tagging: { target: "pos" } }, 'tagging.target needs tags for "fi"'],
  [{ tagging: { curriculum: { rounds: 2 } } }, 'tagging.curriculum needs tags for "fi"'],
  [{ tagging: { source: "dummy", sharing: "outputs" } }, "tagging.sharing is about target tags, and there are none"],
  [{ tagging: { target: "dummy", approach: "multitask" } }, "tagging.approach cannot be multitask with dummy tags"],
  [{ tagging: { target: "dummy", noise: 0.1 } }, "tagging.noise cannot apply to dummy tags"],
  [{ tagging: { target: "dummy", weight: 1 } }, "tagging.weight must be below 1"],
  [{ tagging: { target: "upos" } }, "tagging.target must be one of none, dummy, pos"],
  [{ tagging: { curriculum: true }, annotation: { fi: TREEBANK } }, "has 4 rounds, but training.maxEpochs is only 2"],
  [
    { tagging: { curriculum: { rounds: 2 } }, annotation: { fi: { conllu: "fi.conllu" } } },
    "must tag the model's output",
  ],
  [{ tagging: { target: "pos" }, annotation: { fin: { treebnak: {} } } }, 'Did you mean "treebank"?'],
  [{ analysis: { fusion: "en.stream" } }, "analysis.fusion needs a tagger"],
  [{ tagging: { target: "pos" }, annotation: { fin: { tagger: "gone" } } }, "there is no file"],
])("%j is refused when the file is read", async (changes, message) => {
  const { exitCode, stderr } = await morphgrid(toyProject(changes, FILES), "run toy.yaml");
  expect(stderr).toContain(message);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/toy\.yaml:\d+/)]);
});
