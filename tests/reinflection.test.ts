import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { json, morphgrid, stepFolders } from "./support/cli.ts";
import { folderWith } from "./support/files.ts";
import { python } from "./support/python.ts";

const ENDINGS = { "N;NOM;SG": "", "N;NOM;PL": "lar", "N;ESS;SG": "da", "N;ESS;PL": "larda", "N;GEN;SG": "ın" };
const STEMS = [..."bkmst"].flatMap((a) => [..."aou"].flatMap((b) => [..."bkmstyz"].map((c) => a + b + c)));
const UNIMORPH = STEMS.flatMap((stem) =>
  Object.entries(ENDINGS).map(([tags, end]) => `${stem}\t${stem}${end}\t${tags}`),
);

function project(changes: object = {}): string {
  const experiment = {
    task: "reinflection",
    corpus: { train: "tur.tsv", dev: { holdOut: 30 }, test: { holdOut: 50 }, unlabelled: "tur.tsv", size: 380 },
    model: { encoderLayers: 1, decoderLayers: 1, width: 32, feedForward: 64, heads: 2, dropout: 0 },
    training: { maxEpochs: 15, batchWords: 300, learningRate: 0.02 },
    ...changes,
  };
  return folderWith({ "tur.tsv": UNIMORPH, "toy.yaml": stringify(experiment) });
}

test("a reinflection grid is run, compared, exported, reported and put to use", async () => {
  const model = {
    plain: {},
    vae: { kind: "vae", lemmaWidth: 16, rate: 10, unlabelled: 50 },
    collapsed: { kind: "vae", lemmaWidth: 4, distribution: "concrete", constraint: "annealing", klWeight: 50 },
    made: { kind: "classifier" },
  };
  const folder = project({ grid: { model } });
  expect((await json(folder, "run toy.yaml")).steps.failed).toBe(0);
  const [plain, vae, collapsed, made] = await json(folder, "results toy");
  expect([plain.accuracy > 80, plain.f1, made.accuracy, made.f1 > 95]).toEqual([true, null, null, true]);
  expect([vae.shortfalls, collapsed.shortfalls]).toEqual([[], [expect.stringContaining("posterior collapsed")]]);
  expect(await json(folder, "compare toy")).toMatchObject([
    { metric: "accuracy", verdict: "baseline", copy: 20 },
    { cell: { model: "vae" } },
    { cell: { model: "collapsed" } },
  ]);

  const read = (step: string, name: string) => readFileSync(join(step, name), "utf8").split("\n").slice(0, -1);
  const gold = read(stepFolders(folder, "examples")[0], "test.source").map((line) => line.split("\t")[1]);
  const outputs = stepFolders(folder, "inflect").filter((step) => existsSync(join(step, "test.attributes.txt")));
  const expected = python(
    `def f1(lines):
    found, gold = ({(i, a) for i, line in enumerate(own) for a in line.split()} for own in (lines, data[0]))
    return 200 / (len(found) / len(found & gold) + len(gold) / len(found & gold))
result = sorted(map(f1, data[1]))`,
    [gold, outputs.map((step) => read(step, "test.attributes.txt"))],
  );
  const found = [vae.f1, collapsed.f1, made.f1].sort((a, b) => a - b);
  expect(found).toEqual(expected.map((value: number) => expect.closeTo(value)));

  await morphgrid(folder, "export toy --out out");
  expect((await morphgrid(folder, "report out")).exitCode).toBe(0);
  for (const name of ["lemmas.pdf", "attributes.svg"]) expect(existsSync(join(folder, "out/report", name))).toBe(true);
  expect(readFileSync(join(folder, "out/report/tables/scores.md"), "utf8")).toContain(
    "? collapsed: posterior collapsed",
  );
  expect(readFileSync(join(folder, "out/report/scores.csv"), "utf8")).toMatch(/^collapsed †?\?,/m);
  const logs = stepFolders(folder, "train").flatMap((step) => read(step, "log.txt"));
  expect(logs.filter((line) => /epoch \d/.test(line) && !/dev loss \d/.test(line))).toEqual([]);
  await morphgrid(folder, "import out --store other");
  expect((await json(folder, "run toy.yaml --store other")).steps.ran).toBe(0);

  expect((await morphgrid(folder, "inflect plain/seed1 kay n;pl;ess")).stdout).toBe("kaylarda\n");
  const long = "k".repeat(500);
  const input = `kaжщ\tN;NOM;PL\n\n${long}\tN;NOM;PL\nsoz N;ESS;SG;DUAL\n`;
  const { stdout, stderr } = await morphgrid(folder, "inflect plain/seed1", { input });
  expect(stdout.split("\n")).toEqual(["kaжщlar", "", long, "sozda", ""]);
  expect(stderr).toContain("Training never saw DUAL");
  const analysed = await morphgrid(folder, "inflect made/seed1 --analyse", { input: "kaylarda\n\n" });
  expect(analysed.stdout.split("\n").map((line) => line.split(";").sort().join())).toEqual(["ESS,N,PL", "", ""]);
  expect((await morphgrid(folder, "inflect made/seed1 kay N")).stderr).toContain("add --analyse");
  expect((await morphgrid(folder, "inflect plain/seed1 kay")).stderr).toContain("needs attributes");
});

test.each([
  [{ segmentation: "bpe" }, "segmentation is not a setting"],
  [{ model: { kind: "latent" } }, "model.kind must be one of encoder-decoder, classifier, vae"],
  [{ model: { kind: "vae", distribution: "bernoulli" } }, "model.distribution must be one of hardkuma, concrete"],
  [{ model: { kind: "vae", unlabelled: 9999 } }, "model.unlabelled is 9999, but corpus.unlabelled has only"],
  [{ scoring: { metric: "bleu" } }, "scoring.metric must be one of accuracy"],
  [{ task: "inflection" }, "task must be one of translation, reinflection"],
])("%j is refused before any training", async (changes, message) => {
  const { exitCode, stderr } = await morphgrid(project(changes), "run toy.yaml");
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
