import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@morphgrid/common";
import { hashCorpora, loadExperiment, planInStore } from "@morphgrid/experiments";
import { exportArchive, Store } from "@morphgrid/store";
import { expect, test } from "vitest";
import { json, morphgrid, stepFolders, TOY, toyProject } from "./support/cli.ts";
import { folderWith, ROOT, sharedData } from "./support/files.ts";

/** 400 pairs of varied length with numbers. Target line 120 is lost, and a filler keeps the counts equal. */
function shiftedCorpus() {
  const random = seededRandom(1);
  const pairs = Array.from({ length: 400 }, (_, i) => {
    const length = 1 + Math.floor(random() * 12);
    return [
      `Room ${i + 100} has ${"very ".repeat(length)}old chairs.`,
      `Huoneessa ${i + 100} on ${"tosi ".repeat(length)}vanhoja tuoleja.`,
    ];
  });
  const targets = pairs.map(([, target]) => target).toSpliced(119, 1);
  return { "a.en": pairs.map(([source]) => source), "a.fi": [...targets, "Täyte."], "short.fi": targets };
}

test("corpus check says where a shift starts, and unequal files are an error", async () => {
  const cwd = folderWith(shiftedCorpus());
  const { exitCode, stdout } = await morphgrid(cwd, "corpus check a.en a.fi --source en --target fi --format json");
  const { pairs, findings } = JSON.parse(stdout);
  expect([exitCode, pairs]).toEqual([1, 400]);
  expect(findings[0]).toMatchObject({ kind: "misaligned", severity: "error", from: expect.closeTo(120, -1), to: 400 });
  const unequal = await morphgrid(cwd, "corpus check a.en short.fi --source en --target fi");
  expect([unequal.exitCode, unequal.stderr]).toEqual([
    2,
    expect.stringMatching(/a.en has 400 lines, short.fi has 399 lines/),
  ]);
});

test("a misaligned corpus stops a run, unless its stretches are dropped or accepted", async () => {
  const train = ["train.tsv", { source: "a.en", target: "a.fi" }];
  const project = toyProject({ corpus: { ...TOY.corpus, train } }, shiftedCorpus());
  // Without Python, a run ends just after its corpus is prepared.
  const run = (args: string) => morphgrid(project, `run toy.yaml${args}`, { env: { MORPHGRID_PYTHON: "/nowhere" } });
  const stopped = await run("");
  expect([stopped.exitCode, stopped.stderr]).toEqual([
    2,
    expect.stringMatching(/a.fi, lines 1\d\d–400: misaligned: .*set corpus.check.misaligned/),
  ]);
  expect((await run(" --set corpus.check.misaligned=drop")).stderr).toMatch(
    /left out: 2\d\d in misaligned or swapped stretches/,
  );
  const [folder] = stepFolders(project, "corpus");
  const numbers = ["source", "target"].map((side) => readFileSync(join(folder, `train.${side}`), "utf8").match(/\d+/g));
  expect(numbers[1]).toEqual(numbers[0]);
  expect((await run(" --set corpus.check.misaligned=accept")).stderr).toMatch(
    /train file 2, lines 1\d\d–400.*\n.*910 training pairs/,
  );
  const inTest = await run(
    " --set corpus.train=train.tsv --set corpus.test.source=a.en --set corpus.test.target=a.fi --set corpus.check.misaligned=drop",
  );
  expect(inTest.stderr).toMatch(/misaligned to accept\.$/m);
});

test("corpus check reports overlap with line numbers, and measures unseen words", async () => {
  const cwd = folderWith({
    "train.tsv": [
      "The well is dry.\tKaivo on kuiva.",
      "Goats eat thorns.\tVuohet syövät.",
      "The well is dry.\tKaivo on kuiva.",
    ],
    "test.tsv": ["goats eat  thorns\tyksi on", "The well is dry.\tkaksi on"],
  });
  const report = await json(cwd, "corpus check train.tsv --source en --target fi --test test.tsv");
  expect(report.findings).toMatchObject([
    { kind: "unseen", message: expect.stringContaining("above all") },
    { kind: "overlap", from: 1, to: 3, message: expect.stringContaining("line 1 is test line 2") },
    { kind: "overlap", from: 2, to: 2, message: expect.stringContaining("line 2 is test line 1") },
    { kind: "duplicates", from: 3 },
  ]);
  expect(report.target).toEqual({ words: 8, types: 5, typeTokenRatio: 5 / 8, unseenRate: 0.5 });
});

test("convert and pivot write line-aligned text, all of it or none", async () => {
  const cwd = folderWith({
    "fi.csv": ["fi;en", "järvi;lake", ";", "talo;house"],
    "tr.tsv": ["house\tev"],
    "bad.tsv": ["a\tb", "c"],
  });
  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  await morphgrid(cwd, "corpus convert fi.csv --source en --target fi --out out/a");
  expect([read("out/a.en"), read("out/a.fi")]).toEqual(["lake\nhouse\n", "järvi\ntalo\n"]);
  expect((await morphgrid(cwd, "corpus convert tr.tsv --source en --target tr --out out/a")).stderr).toMatch(
    /a.en is there already/,
  );
  await morphgrid(cwd, "corpus convert bad.tsv --source en --target fi --out out/a --force");
  expect([readdirSync(join(cwd, "out")), read("out/a.en")]).toEqual([["a.en", "a.fi"], "lake\nhouse\n"]);
  await morphgrid(
    cwd,
    "corpus pivot --via en --first out/a.en out/a.fi --second tr.tsv --source fi --target tr --out b",
  );
  expect([read("b.fi"), read("b.tr")]).toEqual(["talo\n", "ev\n"]);
});

test("an aligner trained on Tatoeba links new Finnish and English words", async (context) => {
  const cwd = folderWith({
    "new.en": ["Tomorrow Tom buys a red car.", ""],
    "new.fi": ["Tom ostaa punaisen auton huomenna.", ""],
  });
  await morphgrid(cwd, [
    "align",
    "train",
    sharedData(context, "tatoeba-en-fi-split/train.tsv.gz"),
    ..."--source en --target fi --tokenize --output model".split(" "),
  ]);
  const [links, blank] = (await morphgrid(cwd, "align apply new.en new.fi --model model")).stdout.split("\n");
  expect(links.split(" ")).toEqual(expect.arrayContaining(["0-4", "1-0", "2-1", "4-2", "5-3", "6-5"]));
  expect(blank).toBe("");
});

test("shipped studies find their corpora through MORPHGRID_DATA or say where to get them, and their results are of those very files", async (context) => {
  const missing = await morphgrid(folderWith(), "run finnish-segmentation", { env: { MORPHGRID_DATA: "" } });
  expect([missing.exitCode, missing.stderr]).toEqual([2, expect.stringMatching(/Set MORPHGRID_DATA.*manythings/)]);
  for (const study of readdirSync(join(ROOT, "results"))) {
    const { record, manifest } = exportArchive(join(ROOT, "results", study));
    process.env.MORPHGRID_DATA = sharedData(context, "");
    const experiment = await loadExperiment(join(ROOT, "experiments", `${study}.yaml`));
    const plan = planInStore(new Store(folderWith()), experiment, await hashCorpora(experiment));
    const inputsOf = (settings: unknown) => [...new Set(JSON.stringify(settings).match(/[0-9a-f]{64}/g))].sort();
    const planned = new Map(
      plan.record.runs.map((run) => [run.name, plan.steps.find(({ key }) => key === run.steps.corpus)]),
    );
    const finished = record.runs.filter(({ steps }) => manifest(steps.score));
    expect(finished.length, study).toBeGreaterThan(0);
    for (const { name, steps } of finished)
      expect(inputsOf(manifest(steps.corpus)?.settings), name).toEqual(inputsOf(planned.get(name)?.settings));
  }
});
