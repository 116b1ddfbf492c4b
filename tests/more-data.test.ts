import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { json, morphgrid, TOY, toyPairs, toyProject } from "./support/cli.ts";
import { peer } from "./support/python.ts";

const PAIRS = toyPairs(1500);
const side = (pairs: string[], column: number) => pairs.map((pair) => pair.split("\t")[column]);
const [REAL, DEV, TEST] = [PAIRS.slice(0, 400), PAIRS.slice(400, 430), PAIRS.slice(430, 490)];
const CORPUS = { source: "en", target: "fi", train: "real.tsv", dev: "dev.tsv", test: "test.tsv" };
const FILES = { "real.tsv": REAL, "dev.tsv": DEV, "test.tsv": TEST, "all.tsv": PAIRS, "mono.fi": side(PAIRS, 1) };

/** The steps of each run, and a reader of their files. */
async function runAll(project: string) {
  const { steps } = await json(project, "run toy.yaml");
  expect(steps.failed).toBe(0);
  const { runs } = JSON.parse(readFileSync(join(project, ".morphgrid/experiments/toy.json"), "utf8"));
  const lines = (key: string, name: string) =>
    readFileSync(join(project, ".morphgrid/steps", key, name), "utf8")
      .split("\n")
      .slice(0, -1);
  return { lines, of: (name: string) => runs.find((run: { name: string }) => run.name === `toy/${name}/seed1`).steps };
}

describe("back-translation", () => {
  let study: Awaited<ReturnType<typeof runAll>>;
  beforeAll(async () => {
    const grid = {
      cell: {
        beam: { backTranslate: { ratio: 0.5 } },
        chars: {
          backTranslate: { ratio: 0.5 },
          segmentation: "char",
          training: { maxEpochs: 10 },
          tune: { "training.learningRate": [0.01, 0.02] },
        },
        drawn: { backTranslate: { ratio: 0.5, search: "sampling", tag: false } },
        twice: { backTranslate: { ratio: 0.25, rounds: 2 } },
      },
    };
    const corpus = { ...CORPUS, monolingual: { source: "all.tsv", target: "mono.fi" } };
    study = await runAll(toyProject({ corpus, grid, training: { ...TOY.training, maxEpochs: 10 } }, FILES));
  });

  test("keeps every real pair, and adds sentences that no set has", () => {
    const [sources, targets] = ["source", "target"].map((name) => study.lines(study.of("beam").mixed, `train.${name}`));
    expect(sources.slice(0, 400).map((line, i) => `${line}\t${targets[i]}`)).toEqual(REAL);
    expect(new Set([...targets, ...side([...DEV, ...TEST], 1)]).size).toBe(400 + 200 + 90);
    const right = sources
      .slice(400)
      .filter((line, i) => PAIRS.includes(`${line.replace("⟲ ", "")}\t${targets[400 + i]}`));
    expect(sources.slice(400).every((line) => line.startsWith("⟲ "))).toBe(true);
    expect(right.length).toBeGreaterThan(20);
  });

  test("one reverse model serves other segmenters, trials and ways of searching", () => {
    const [beam, chars, drawn] = ["beam", "chars", "drawn"].map(study.of);
    expect([chars.mixed, drawn.reverse]).toEqual([beam.mixed, beam.reverse]);
    const [best, sampled] = [beam, drawn].map(({ backTranslation }) => study.lines(backTranslation, "synthetic.txt"));
    expect(sampled.filter((line, i) => line !== best[i]).length).toBeGreaterThan(20);
    expect(sampled).toEqual(expect.arrayContaining(study.lines(drawn.mixed, "train.source").slice(400)));
  });

  test("in a second round, the reverse model has learnt from the other language's text", () => {
    const { reverse, chosen1, chosen } = study.of("twice");
    expect(reverse).not.toBe(study.of("beam").reverse);
    expect(side(PAIRS, 0)).toEqual(expect.arrayContaining(study.lines(chosen1, "synthetic.source")));
    expect(study.lines(study.of("beam").chosen, "synthetic.source").slice(0, 100)).toEqual(
      study.lines(chosen, "synthetic.source"),
    );
  });
});

test.each([
  [{ backTranslate: {} }, /toy.yaml:\d+: backTranslate needs text in fi: set corpus.monolingual.target/],
  [
    { backTranslate: { rounds: 2 }, corpus: { ...CORPUS, monolingual: { target: "mono.fi" } } },
    /several rounds needs text in en/,
  ],
  [{ parent: { corpus: { source: "en", target: "et", train: "none.tsv" } } }, /toy.yaml:\d+: .*none.tsv/],
])("%j is refused before anything runs", async (changes, message) =>
  expect((await morphgrid(toyProject(changes, FILES), "run toy.yaml")).stderr).toMatch(message),
);

test("a child starts from its parent, which has seen none of its test sentences", async () => {
  const parent = (vocabulary: string) => ({
    parent: {
      corpus: { source: "en", target: "et", train: "related.tsv", dev: { holdOut: 30 } },
      vocabulary,
      maxEpochs: 5,
    },
  });
  const project = toyProject(
    {
      corpus: { ...CORPUS, size: 60 },
      grid: { cell: { plain: {}, joint: parent("joint"), separate: parent("separate") } },
    },
    { ...FILES, "related.tsv": PAIRS.map((pair) => pair.replaceAll("koira", "koer")) },
  );
  const { lines, of } = await runAll(project);
  const [plain, ...children] = await json(project, "results toy");
  for (const child of children) expect(child.chrf).toBeGreaterThan(plain.chrf + 20);
  await morphgrid(project, "job write toy.yaml joint/seed1 --out job");
  await execa(peer("python"), ["-m", "morphgrid_worker", ".", "--threads=1"], { cwd: join(project, "job") });
  const { devScore } = JSON.parse(readFileSync(join(project, "job/result.json"), "utf8"));
  expect(devScore).toBeGreaterThan(plain.chrf + 15);
  const input = (key: string, role: string) => JSON.parse(lines(key, "manifest.json").join("\n")).inputs[role];
  const seen = lines(input(input(of("joint").parent, "encode"), "corpus"), "train.source");
  expect([seen.length > 1300, side([...DEV, ...TEST], 0).filter((line) => seen.includes(line))]).toEqual([true, []]);
});

test("corpora are mixed by their weights", async () => {
  const train = ["a.tsv", { corpus: "b.tsv", weight: 3 }, { corpus: "real.tsv", weight: 0.5 }];
  const files = { ...FILES, "a.tsv": PAIRS.slice(500, 510), "b.tsv": PAIRS.slice(510, 520) };
  const { lines, of } = await runAll(
    toyProject({ corpus: { ...CORPUS, train }, grid: { cell: { one: { decoding: { beam: 1 } } } } }, files),
  );
  const count = (pairs: string[]) =>
    lines(of("one").data, "train.source").filter((line) => side(pairs, 0).includes(line)).length;
  expect([count(files["a.tsv"]), count(files["b.tsv"]), Math.round(count(REAL) / 100)]).toEqual([10, 30, 2]);
});
