import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openSqlite } from "@morphgrid/store";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { json, morphgrid, products, stepFolders, TOY, toyProject } from "./support/cli.ts";
import { changeExport, exportedText } from "./support/exports.ts";
import { folderWith } from "./support/files.ts";
import { python } from "./support/python.ts";

const STUDY = {
  training: { ...TOY.training, maxEpochs: 4 },
  grid: { segmentation: { bpe: { merges: 8000 }, "<words>": { method: "word", vocabulary: 3 } }, seed: [1, 2] },
};
let finished: string;

function copyOfFinished(): string {
  const copy = folderWith();
  cpSync(finished, copy, { recursive: true });
  return copy;
}

beforeAll(async () => {
  finished = toyProject(STUDY);
  expect((await json(finished, "run toy.yaml --threads 1")).steps).toMatchObject({
    total: 40,
    cached: 0,
    ran: 40,
    failed: 0,
  });
});

test("scores are sacreBLEU's, on joined output against the untouched reference", async () => {
  const [run] = await json(finished, "results toy");
  expect(run).toMatchObject({ run: "toy/bpe/seed1", cell: { segmentation: "bpe" }, seed: 1, status: "done" });
  const [corpus] = stepFolders(finished, "corpus");
  const output = await morphgrid(finished, "translate bpe/seed1", { inputFile: join(corpus, "test.source") });
  expect(output.stdout).not.toMatch(/@@|￭/);
  const texts = [output.stdout, readFileSync(join(corpus, "test.target"), "utf8")].map((text) =>
    text.trimEnd().split("\n"),
  );
  const expected = python(
    "import sacrebleu\nresult = sacrebleu.corpus_chrf(data[0], data[1:], word_order=2).score",
    texts,
  );
  expect(run["chrf++"]).toBeCloseTo(expected, 6);
  expect(run.signatures.bleu).toMatch(/^nrefs:1\|case:mixed\|eff:no\|tok:13a/);
});

test("translating keeps lines, empty ones too", async () => {
  const { stdout } = await morphgrid(finished, "translate toy/bpe/seed2", { input: "in dog.\n\nof\u2028cat.\r\n" });
  expect(stdout.split("\n").map(Boolean)).toEqual([true, false, true, false]);
});

test("compare finds the crippled cell behind, and shows copying and the real model size", async () => {
  // With two seeds there is so little to go by that even a large gap can be unclear.
  const project = copyOfFinished();
  await morphgrid(project, "run toy.yaml --set seed=[1,2,3,4]");
  const [bpe, words] = await json(project, "compare toy.yaml");
  expect(bpe).toMatchObject({
    metric: "chrf++",
    seeds: 4,
    verdict: "baseline",
    shortfalls: [expect.stringMatching(/of 8,000 merges/)],
  });
  expect(bpe.mean).toBeGreaterThan(bpe.copy + 10);
  expect(words).toMatchObject({ cell: { segmentation: "<words>" }, verdict: "behind", delta: words.mean - bpe.mean });
  expect([words.low < words.delta, words.high < 0, words.p < 0.05]).toEqual([true, true, true]);
  const report = await morphgrid(finished, "report toy --out paper");
  expect([report.stdout, report.stderr]).toEqual(["paper/index.html\n", ""]);
  expect(readFileSync(join(finished, "paper/scores.svg"), "utf8")).toMatch(/>bpe †?\?</);
  const page = readFileSync(join(finished, "paper/index.html"), "utf8");
  expect(page).toMatch(/<figcaption><b>scores\.<\/b>[^<]*\? bpe: only \d+ of 8,000 merges/);
  expect(page).not.toContain("<words>");
});

test("with one seed the verdict is unclear, and says why", async () => {
  const { stdout } = await morphgrid(copyOfFinished(), "run toy.yaml --set seed=1");
  expect(stdout).toMatch(/Unclear \(<words>\): one seed/);
});

test("touching files and editing comments reruns nothing, even without Python; changing a word does", async () => {
  const project = copyOfFinished();
  const [corpus, file] = [join(project, "train.tsv"), join(project, "toy.yaml")];
  writeFileSync(file, `# A comment\n${readFileSync(file)}`);
  utimesSync(corpus, 1, 1);
  const again = await json(project, "run toy.yaml", { env: { MORPHGRID_PYTHON: "/nowhere" } });
  expect(again.steps).toMatchObject({ cached: 40, ran: 0 });

  cpSync(corpus, join(project, "other.tsv"));
  const { size } = statSync(corpus);
  writeFileSync(corpus, readFileSync(corpus, "utf8").replace("dog", "dig"));
  utimesSync(corpus, 1, 1);
  expect(statSync(corpus).size).toBe(size);
  const dry = await json(project, "run toy.yaml --dry-run --set grid.corpus.train=[train.tsv,other.tsv]");
  expect(dry.steps).toMatchObject({ cached: 40, pending: 40 });
  expect(dry.estimate.seconds).toBeGreaterThan(0);
  for (const { cell, steps } of dry.cells)
    for (const step of steps) expect(step.done).toBe(cell["corpus.train"] === "other.tsv");
});

test("a deleted or damaged database is rebuilt from the folders", async () => {
  const project = copyOfFinished();
  const path = join(project, ".morphgrid/morphgrid.sqlite");
  const query = () => openSqlite(path).prepare("SELECT * FROM scores ORDER BY run, test_set, metric").all();
  const before = query();
  expect(before).toHaveLength(4 * 2 * 3);
  for (const spoil of [() => rmSync(path), () => writeFileSync(path, "rubbish ".repeat(999))]) {
    spoil();
    await morphgrid(project, "status");
    expect(query()).toEqual(before);
  }
});

test("an export holds no corpus text or paths, and lets a study go on elsewhere", async () => {
  const out = folderWith();
  await morphgrid(finished, `export toy --out ${out}`);
  const text = exportedText(out);
  expect(text).toContain("koira");
  expect(text).not.toMatch(/ dog[.,]|morphgrid-test/);

  const elsewhere = toyProject(STUDY);
  await morphgrid(elsewhere, `import ${out}`);
  expect(await json(elsewhere, "compare toy")).toEqual(await json(finished, "compare toy"));
  expect((await json(elsewhere, "run toy.yaml")).steps).toMatchObject({ ran: 0 });
  expect((await morphgrid(elsewhere, "translate bpe/seed1", { input: "" })).stderr).toMatch(/not in this store/);
  const more = await json(elsewhere, "run toy.yaml --set segmentation=bpe --set seed=[3]");
  expect(more.steps).toMatchObject({ ran: 15, failed: 0 });

  const merged = copyOfFinished();
  await morphgrid(elsewhere, "export toy --out third");
  await morphgrid(merged, `import ${elsewhere}/third`);
  expect((await json(merged, "compare toy"))[0].seeds).toBe(3);
  expect((await morphgrid(elsewhere, `export toy --out ${out}`)).stderr).toMatch(/5 of 5 runs finished/);
});

test("import refuses a changed export or a clashing experiment, and leaves the store alone", async () => {
  const project = copyOfFinished();
  await morphgrid(project, "export toy --out out");
  await morphgrid(project, "run toy.yaml --set scoring.tokenize=intl");
  expect((await morphgrid(project, "import out")).stderr).toMatch(/other settings or data.*--as NAME/);
  expect((await morphgrid(project, "import out --as old")).stderr).toMatch(/Imported old: 4 of 4/);
  changeExport(join(project, "out"), ({ manifest, texts }) => ({
    manifest,
    texts: manifest.kind === "translate" ? { ...texts, "test.txt": "changed\n" } : texts,
  }));
  const result = await morphgrid(project, "import out --store fresh");
  expect([result.exitCode, readdirSync(project).includes("fresh")]).toEqual([2, false]);
});

test("gc keeps what a recorded experiment needs unless it is told otherwise", async () => {
  const project = copyOfFinished();
  expect(await json(project, "gc")).toEqual([]);
  await morphgrid(project, "run toy.yaml --set training.maxEpochs=9", { env: { MORPHGRID_PYTHON: "/nowhere" } });
  expect(await json(project, "gc")).toEqual([]);
  expect((await morphgrid(project, "run toy.yaml --set seed=1")).stderr).toMatch(/leaves out 2 finished runs/);
  expect(await json(project, "gc --dry-run --results")).toEqual([]);
  const file = readFileSync(join(project, "toy.yaml"), "utf8");
  writeFileSync(join(project, "toy.yaml"), file.replace(/\n +- 2\n/, "\n"));
  expect(await json(project, "gc --dry-run --results")).toHaveLength(14);
  expect(await json(project, "gc")).toHaveLength(2);
  expect(stepFolders(project, "train")).toHaveLength(2);
  writeFileSync(join(project, "toy.yaml"), file);
  expect((await json(project, "run toy.yaml")).steps.ran).toBe(0);
  const results = await json(project, "results toy");
  await morphgrid(project, "gc --models");
  expect(stepFolders(project, "train")).toEqual([]);
  expect(await json(project, "results toy")).toEqual(results);
  await morphgrid(project, "gc --forget toy");
  expect([...stepFolders(project, ""), ...stepFolders(project, "", "records")]).toEqual([]);
});

test("a job folder trains by itself, to the same model", async () => {
  const project = toyProject(STUDY);
  await morphgrid(project, "job write toy.yaml bpe/seed2 --out job");
  expect((await morphgrid(project, "job collect job")).stderr).toMatch(/has not finished/);
  const checks: { part: string; detail: string }[] = await json(project, "doctor");
  const interpreter = checks.find(({ part }) => part === "python")?.detail as string;
  await execa(interpreter, ["-m", "morphgrid_worker", ".", "--device=cpu"], { cwd: join(project, "job") });
  await morphgrid(project, "job collect job");
  const { steps } = await json(project, "run toy.yaml --set segmentation=bpe --set seed=2 --threads 1");
  expect(steps.ran).toBe(12);
  expect(products(finished)).toMatchObject(products(project));
});

test("a diverging cell fails by name while the others finish, and is never averaged away", async () => {
  const project = toyProject({ grid: { "training.learningRate": [0.02, 0.01, 1e30, 0.005] } });
  const { exitCode, stderr, stdout } = await morphgrid(project, "run toy.yaml");
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/FAILED train 1e\+30\/seed1: the training loss became nan at update \d+/);
  expect(stdout).toMatch(/1 of 1 run failed/);
  const results = await json(project, "results toy");
  expect(results.map((run: { status: string }) => run.status)).toEqual(["done", "done", "failed", "done"]);
  expect(results[2].bleu).toBeNull();
  expect(readFileSync(join(project, ".morphgrid/reports/toy/scores.svg"), "utf8")).toContain("1 of 1 run failed");
  expect((await morphgrid(project, "logs toy")).stdout).toMatch(/failed: the training loss/);
});
