import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { readLines } from "@morphgrid/common";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { json, morphgrid, stepFolders, TOY, toyPairs, toyProject } from "./support/cli.ts";
import { folderWith, sharedData } from "./support/files.ts";
import { python } from "./support/python.ts";
import { toyTreebank } from "./support/treebank.ts";

const PAIRS = toyPairs(760);
const [TRAIN, TEST, NEWS] = [PAIRS.slice(0, 600), PAIRS.slice(600, 680), PAIRS.slice(680)];
const CORPUS = { ...TOY.corpus, test: "test.tsv" };
const side = (pairs: string[], column: number) => pairs.map((pair) => pair.split("\t")[column]);
const write = (project: string, name: string, lines: string[]) =>
  writeFileSync(join(project, name), `${lines.join("\n")}\n`);
const count = (project: string, kind: string) => stepFolders(project, `${kind}-`).length;

test("a corrected reference or a further test set trains nothing, unless it takes a pair out of training", async () => {
  const project = toyProject({ corpus: CORPUS }, { "test.tsv": TEST, "news.tsv": NEWS });
  await morphgrid(project, "run toy.yaml");
  // Without the models, any need of one would show as a training.
  const bare = folderWith();
  cpSync(project, bare, { recursive: true });
  await morphgrid(bare, "gc --models");
  write(bare, "test.tsv", [`${TEST[0]}!`, ...TEST.slice(1)]);
  expect((await morphgrid(bare, "run toy.yaml --dry-run")).stdout).toMatch(
    / open .*Still open: what the corpus holds/s,
  );
  const { stderr } = await morphgrid(bare, "run toy.yaml");
  expect(stderr).toMatch(/done score seed1/);
  expect(stderr).not.toMatch(/done (train|translate)/);

  await morphgrid(project, "run toy.yaml --set corpus.tests.news=news.tsv");
  expect([count(project, "train"), count(project, "translate")]).toEqual([1, 3]);
  write(project, "test.tsv", [...TEST, ...TRAIN.slice(0, 3)]);
  await morphgrid(project, "run toy.yaml");
  expect(count(project, "train")).toBe(2);
});

test("nor does it with supplied CoNLL-U, which covers the test sets too", async () => {
  const changes = { corpus: CORPUS, annotation: { en: { conllu: "en.conllu" } }, tagging: { source: "pos" } };
  const project = toyProject(changes, {
    "test.tsv": TEST,
    "news.tsv": NEWS,
    "en.conllu": toyTreebank(side([...TRAIN, ...TEST], 0)),
  });
  expect((await morphgrid(project, "run toy.yaml")).exitCode).toBe(0);
  const further = "run toy.yaml --set corpus.tests.news=news.tsv";
  expect((await morphgrid(project, further)).exitCode).toBe(2);
  write(project, "en.conllu", toyTreebank(side(PAIRS, 0)));
  expect((await morphgrid(project, further)).exitCode).toBe(0);
  expect(count(project, "train")).toBe(1);
});

test("a further set loses the sentences that any cell trains on, in every cell, and every table names it", async () => {
  const news = [TRAIN[5], ...NEWS, TRAIN[590]];
  const theirs = side(news, 1).map((line, i) => (i % 2 ? line : "kala."));
  const project = toyProject(
    {
      corpus: { ...CORPUS, dev: "dev.tsv", tests: { News: { file: "news.tsv", documents: "news.ids" } } },
      grid: {
        cell: {
          less: { corpus: { train: "less.tsv" } },
          more: {},
          theirs: { system: { outputs: { test: "a.fi", News: "b.fi.gz" } } },
        },
      },
      baseline: { cell: "theirs" },
    },
    {
      "test.tsv": TEST.slice(20),
      "dev.tsv": TEST.slice(0, 20),
      "less.tsv": TRAIN.slice(0, 300),
      "news.tsv": news,
      "news.ids": news.map((_, i) => `private-${Math.floor(i / 4)}`),
      "a.fi": side(TEST.slice(20), 1),
      "b.fi.gz": gzipSync(`\ufeff${theirs.join("\r\n")}\r\n\r\n`),
    },
  );
  const run = await morphgrid(project, "run toy.yaml --on news");
  expect(run.stderr).toMatch(/82 News \(less 2 that occur in training\)/);
  expect(run.stdout).toMatch(/On the News set\./);
  const rows = await json(project, "compare toy --on NEWS");
  expect(new Set(rows.map((row) => `${row.set} ${row.yardstick}`)).size).toBe(1);
  const expected = python("import sacrebleu\nresult = sacrebleu.corpus_chrf(data[0], [data[1]], word_order=2).score", [
    theirs.slice(1, -1),
    side(NEWS, 1),
  ]);
  expect(rows[2].mean).toBeCloseTo(expected, 9);
  expect((await json(project, "results toy --on dev")).map((row) => row.cell.cell)).toEqual(["less", "more"]);
  expect((await morphgrid(project, "results toy --on new")).stderr).toMatch(/scored on test, dev, News, not on "new"/);

  await morphgrid(project, "export toy --out out");
  expect(await json(project, "compare out --on news")).toEqual(rows);
  await morphgrid(project, "report out --on news");
  const folder = join(project, "out/report-News");
  const tables = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /^(?!.*(curves|models)).*\.(csv|md|tex)$/.test(name),
  );
  expect(tables.length).toBeGreaterThan(20);
  for (const name of [...tables, "scores.svg", "errors.svg"])
    expect(readFileSync(join(folder, name), "utf8"), name).toMatch(/News/);
  expect((await morphgrid(project, "translate theirs/seed1", { input: "" })).stderr).toMatch(
    /has no model to translate with/,
  );
});

describe("other toolkits' outputs", () => {
  test("are cells with verdicts, analyses and figures, and need neither training data nor Python", async (context) => {
    const data = sharedData(context, "mafand");
    const file = (name: string) => `${data}/en-swa-outputs/${name}.txt.gz`;
    const cells = {
      zero: ["m2m100_en_swa_zero"],
      tuned: ["m2m100_en_swa_news"],
      t5: ["mt5_en_swa_news", "byt5_en_swa_news"],
    };
    const project = folderWith({
      "e.yaml": stringify({
        corpus: {
          source: "en",
          target: "sw",
          test: { source: `${data}/en-swa/test.en.gz`, target: `${data}/en-swa/test.swa.gz` },
        },
        grid: {
          system: Object.fromEntries(
            Object.entries(cells).map(([name, files]) => [name, { outputs: { test: files.map(file) } }]),
          ),
          seed: [1, 2, 3],
        },
      }),
    });
    const { exitCode, stderr } = await morphgrid(project, "run e.yaml", {
      env: { MORPHGRID_PYTHON: "/no/such/python" },
    });
    expect(exitCode, stderr).toBe(0);
    const [zero, tuned, t5] = await json(project, "compare e");
    const texts = await Promise.all(
      [file(cells.tuned[0]), `${data}/en-swa/test.swa.gz`].map((path) => readLines(path)),
    );
    expect(tuned.mean).toBeCloseTo(
      python("import sacrebleu\nresult = sacrebleu.corpus_chrf(data[0], [data[1]], word_order=2).score", texts),
      9,
    );
    expect([zero, tuned, t5]).toMatchObject([
      { verdict: "baseline" },
      { seeds: 1, fixed: true, verdict: "better" },
      { seeds: 2, fixed: false },
    ]);
    expect(await json(project, "analyse e")).toHaveLength(3);
    expect(readdirSync(join(project, ".morphgrid/reports/e"))).toEqual(
      expect.arrayContaining(["differences.svg", "errors.svg"]),
    );
  });

  test.each([
    [{ outputs: { test: "short.fi" } }, {}, /short\.fi has 79 lines, but the set "test" has 80 sentences/],
    [
      { outputs: { test: "a.fi", nwes: "a.fi" } },
      {},
      /toy\.yaml:\d+: system\.outputs\.nwes is not a set of the corpus/,
    ],
    [{ outputs: { test: ["a.fi", "a.fi"] } }, {}, /has one file twice/],
    [{ outputs: { test: ["a.fi", "short.fi"], dev: "a.fi" } }, {}, /has 1 file, and test has 2/],
    [{ outputs: { dev: "a.fi" } }, {}, /needs the translations of test/],
    [{ output: { test: "a.fi" } }, {}, /system\.output is not a setting.*outputs/],
    ["own", { dev: undefined }, /corpus\.dev is missing/],
    ["own", { tests: { Dev: "test.tsv" } }, /corpus\.tests\.Dev is a name that is taken/],
    [
      "own",
      { tests: { seen: "train.tsv" }, dev: "test.tsv" },
      /Every sentence of the test set "seen" also occurs in the training/,
    ],
    [
      "own",
      { test: { file: "test.tsv", documents: "short.fi" } },
      /short\.fi must name the document of each sentence, but has 79 lines/,
    ],
  ])("%j with %j is refused before any training", async (system, corpus, message) => {
    const files = { "test.tsv": TEST, "a.fi": side(TEST, 1), "short.fi": side(TEST.slice(1), 1) };
    const { exitCode, stderr } = await morphgrid(
      toyProject({ system, corpus: { ...CORPUS, ...corpus } }, files),
      "run toy.yaml",
    );
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});
