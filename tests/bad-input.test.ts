import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json, morphgrid, TOY, toyProject } from "./support/cli.ts";
import { folderWith } from "./support/files.ts";

const FILES = { "a.en": ["a", "b"], "a.fi": ["a"], "latin1.tsv": Buffer.from("a\tb\nlake\tj\xe4rvi\n", "latin1") };
/** The faulty corpus comes second, so that the first could already be training. */
const second = (corpus: object) => ({ grid: { corpus: { good: {}, bad: corpus } } });

test.each([
  [
    "a wrong key",
    { training: { maxEpoch: 1 } },
    {},
    /toy.yaml:\d+: training.maxEpoch is not a setting. Did you mean "maxEpochs"/,
  ],
  ["a missing file", second({ train: "gone.tsv" }), {}, /toy.yaml:\d+: there is no file .*gone.tsv/],
  [
    "unequal line counts",
    second({ test: { source: "a.en", target: "a.fi" } }),
    {},
    /a.en has 2 lines, .*a.fi has 1 line/,
  ],
  ["invalid UTF-8", second({ dev: "latin1.tsv" }), {}, /latin1.tsv:2: not valid UTF-8/],
  [
    "a filter that leaves nothing",
    second({ clean: { maxWords: 1 } }),
    {},
    /no pair is left to train on \(510 too long/,
  ],
  ["no Python", {}, { PATH: "", MORPHGRID_PYTHON: "", MORPHGRID_CACHE: "cache" }, /needs Python 3.10 or later/],
  ["a wrong interpreter", {}, { MORPHGRID_PYTHON: "/nowhere" }, /\/nowhere cannot run the worker: no such program/],
])("%s gives one message before any training", async (_, changes, env, message) => {
  const { exitCode, stdout, stderr } = await morphgrid(toyProject(changes, FILES), "run toy.yaml", { env });
  const lines = stderr
    .trimEnd()
    .split("\n")
    .filter((line) => !line.startsWith("done corpus"));
  expect([exitCode, stdout, lines]).toEqual([2, "", [expect.stringMatching(message)]]);
});

test("asking for a GPU where there is none is an error", async () => {
  const { exitCode, stderr } = await morphgrid(toyProject(), "run toy.yaml --device cuda", {
    env: { CUDA_VISIBLE_DEVICES: "" },
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/A GPU was asked for/)]);
});

test("a dry run needs no corpus, and writes nothing", async () => {
  const project = toyProject({ corpus: { ...TOY.corpus, train: "later.tsv" } });
  expect((await json(project, "run toy.yaml --dry-run")).steps).toMatchObject({ total: 17, pending: 17 });
  expect(existsSync(join(project, ".morphgrid"))).toBe(false);
});

test.each([
  ["run toy.yaml --jobs 0", /whole number above 0/],
  ["run toy.yaml --store .", /not a morphgrid store/],
  ["run demmo", /Did you mean "demo"/],
  ["results toy", /Run or import it first/],
  ["score --ref a.en --hyp a.fi", /a.en has 2 lines/],
  ["segment apply --model toy.yaml --dropout 3", /dropout must be at most 1/],
  ["segment learn bpe --input a.en --output a.en", /is an input too/],
  ["init toy.yaml", /there already/],
])("%s is wrong usage", async (args, message) => {
  const { exitCode, stderr } = await morphgrid(toyProject({}, FILES), args, { input: "" });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("init writes a file that is ready to run, however its corpus is named", async () => {
  const project = folderWith({ "my: data, #1.tsv": ["a\tb", "c\td"] });
  await morphgrid(project, [
    "init",
    "studies/first.yaml",
    "--source",
    "en",
    "--target",
    "no",
    "--train",
    "my: data, #1.tsv",
  ]);
  const { stdout, stderr } = await morphgrid(project, "run studies/first.yaml --dry-run");
  expect([stdout, stderr]).toEqual([expect.stringContaining("3 cells, 9 runs"), ""]);
});

test("every command that --help lists can be called by its name, and has an example", async () => {
  const { stdout } = await morphgrid(".", "--help");
  const names = [...stdout.matchAll(/^ {2}(?!help|morphgrid)([a-z]+) /gm)].map(([, name]) => name);
  expect(names).toContain("cancel");
  for (const name of names) expect((await morphgrid(".", `${name} --help`)).stdout).toContain(`  morphgrid ${name}`);
});
