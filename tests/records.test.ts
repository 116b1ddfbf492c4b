// Given a file, a command answers for that file; nothing of the user's is lost unasked; what is shared holds no secret.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { tryClaim } from "@morphgrid/common";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { hasCheckpoint, json, morphgrid, stepFolders, TOY, toyPairs, toyProject, until } from "./support/cli.ts";
import { exportedText } from "./support/exports.ts";
import { folderWith, need, ROOT } from "./support/files.ts";

const STUDY = {
  training: { ...TOY.training, maxEpochs: 1, precision: "fp32" },
  grid: { segmentation: { bpe: {}, char: { method: "char" } } },
};
let finished: string;

beforeAll(async () => {
  finished = toyProject(STUDY);
  await morphgrid(finished, "run toy.yaml --threads 1");
});

function copyOfFinished(): string {
  const copy = folderWith();
  cpSync(finished, copy, { recursive: true });
  return copy;
}

function edit(project: string, changes: object, file = "toy.yaml"): void {
  writeFileSync(join(project, file), stringify({ ...TOY, ...STUDY, ...changes }));
}

const statuses = async (project: string, given: string) =>
  (await json(project, `status ${given}`)).map(({ run, status }: Record<string, string>) => `${run} ${status}`);

test("two files of one name keep their own results and models, and a copied project is still itself", async () => {
  const project = copyOfFinished();
  expect((await morphgrid(project, "run toy.yaml")).stderr).not.toContain("Another file");
  mkdirSync(join(project, "b"));
  edit(
    project,
    { corpus: { ...TOY.corpus, train: "../train.tsv" }, grid: { segmentation: { char: "char" } } },
    "b/toy.yaml",
  );
  expect((await morphgrid(project, "run b/toy.yaml")).stderr).toMatch(
    /Another file is recorded as toy, so this one is toy-\w{6}/,
  );
  expect(await statuses(project, "toy.yaml")).toEqual(["toy/bpe/seed1 done", "toy/char/seed1 done"]);
  expect(await statuses(project, "b/toy.yaml")).toEqual([expect.stringMatching(/^toy-\w{6}\/char\/seed1 done$/)]);
  expect(await json(project, "gc")).toEqual([]);
});

test("a file is answered for as it stands, and its name as it was last run", async () => {
  const project = copyOfFinished();
  edit(project, { training: { ...STUDY.training, maxEpochs: 6 } });
  expect(await statuses(project, "toy.yaml")).toEqual(["toy/bpe/seed1 pending", "toy/char/seed1 pending"]);
  const { stdout, stderr } = await morphgrid(project, "compare toy.yaml --format json");
  expect([JSON.parse(stdout)[0].mean, stderr]).toEqual([null, expect.stringContaining("leaves out 2 finished runs")]);
  expect((await json(project, "compare toy"))[0].mean).toBeGreaterThan(0);
});

test("cells that --set picked are said to be picked, and gc keeps the others", async () => {
  const project = copyOfFinished();
  await morphgrid(project, "run toy.yaml --set segmentation=char");
  for (const given of ["toy", "toy.yaml"])
    expect((await morphgrid(project, `compare ${given}`)).stderr).toContain("--set segmentation=char");
  expect(await json(project, "gc")).toEqual([]);
  rmSync(join(project, "train.tsv"));
  expect(await json(project, "gc")).toEqual([]);
});

test("other cells are merged only if they differ in nothing off the axes, and mixed precision is said", async () => {
  const [ours, theirs] = [copyOfFinished(), copyOfFinished()];
  const grid = { segmentation: { ...STUDY.grid.segmentation, word: { method: "word" } } };
  edit(theirs, { grid, training: { ...STUDY.training, maxEpochs: 2 } });
  await morphgrid(theirs, "run toy.yaml --set segmentation=word");
  await morphgrid(theirs, "export toy --out longer");
  const refused = await morphgrid(ours, ["import", join(theirs, "longer")]);
  expect([refused.exitCode, refused.stderr]).toEqual([
    2,
    expect.stringMatching(/training.maxEpochs 1 in toy\/bpe.* 2 in toy\/word/),
  ]);

  edit(theirs, {
    grid: { recipe: { plain: { training: { precision: "fp32" } }, bf16: { training: { precision: "bf16" } } } },
  });
  await morphgrid(theirs, "run toy.yaml --set recipe=bf16 --threads 1");
  await morphgrid(theirs, "export toy --out other");
  edit(ours, { grid: { recipe: { plain: { training: { precision: "fp32" } } } } });
  await morphgrid(ours, "run toy.yaml");
  await morphgrid(ours, ["import", join(theirs, "other")]);
  expect((await morphgrid(ours, "compare toy")).stdout).toMatch(/bf16 .*mixes bf16 on a CPU and fp32 on a CPU/);
});

test("a renamed cell is in an export once, under its new name", async () => {
  const project = copyOfFinished();
  await morphgrid(project, "export toy --out out");
  edit(project, { grid: { segmentation: { pieces: {}, bpe: { method: "char" } } } });
  await morphgrid(project, "run toy.yaml");
  await morphgrid(project, "export toy --out out");
  expect(await json(project, "results out")).toEqual(await json(project, "results toy"));
});

test("editing a script that a command names by its path, or another Voikko dictionary, makes their steps pending", async () => {
  const project = toyProject(STUDY, { "seg.sh": "cat", "dictionary/5/mor-new/mor.vfst": "new" });
  const script = join(project, "seg.sh");
  const scoring = { commands: { own: { command: `sh ${script} > /tmp/log` } } };
  edit(project, {
    grid: {},
    segmentation: { method: "command", apply: `bash -c 'sh "${script}" | cat'` },
    annotation: { fi: { voikko: true } },
    scoring,
  });
  const keys = async (env = {}): Promise<string[]> =>
    (await json(project, "run toy.yaml --dry-run", { env })).cells[0].steps.map(({ key }: { key: string }) => key);
  const changed = (before: string[], after: string[]) =>
    after.filter((key) => !before.includes(key)).map((key) => key.split("-")[0]);
  const first = await keys();
  const upgraded = changed(first, await keys({ VOIKKO_DICTIONARY_PATH: join(project, "dictionary") }));
  expect([upgraded.includes("annotate"), upgraded.includes("train")]).toEqual([true, false]);
  writeFileSync(script, "cat -");
  expect(changed(first, await keys())).toContain("segmenter");
});

test("a report replaces none of the user's files", async () => {
  const project = copyOfFinished();
  mkdirSync(join(project, "paper/tables"), { recursive: true });
  writeFileSync(join(project, "paper/tables/scores.tex"), "mine");
  const { exitCode, stderr } = await morphgrid(project, "report toy --out paper");
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("scores.tex was not written by morphgrid")]);
  expect(readFileSync(join(project, "paper/tables/scores.tex"), "utf8")).toBe("mine");
});

test("what is shared has no secret, path or corpus text, and a colleague can go on from it", async () => {
  const project = copyOfFinished();
  writeFileSync(join(project, "size.sh"), "awk '{ print length($0) }' hypothesis\n");
  writeFileSync(join(project, "login.sh"), "export HF_TOKEN=hunter2\n");
  const own = { command: "API_KEY=hunter2 sh size.sh", files: ["size.sh", "login.sh"] };
  edit(project, { corpus: { ...TOY.corpus, train: join(project, "train.tsv") }, scoring: { commands: { own } } });
  await morphgrid(project, "run toy.yaml");
  expect((await morphgrid(project, "export toy --out out")).stderr).toContain("login.sh is left out");
  await morphgrid(project, "report toy --out paper");
  const shared = exportedText(join(project, "out")) + readFileSync(join(project, "paper/index.html"), "utf8");
  const [sentence] = readFileSync(join(stepFolders(project, "corpus")[0], "test.source"), "utf8").split("\n");
  for (const secret of ["hunter2", project, sentence]) expect(shared).not.toContain(secret);
  expect(readdirSync(join(project, "out/experiment")).sort()).toEqual([".files", "command.txt", "size.sh", "toy.yaml"]);

  await morphgrid(finished, "export toy --out out");
  const colleague = folderWith({ "train.tsv": toyPairs(600) });
  cpSync(join(finished, "out/experiment"), colleague, { recursive: true });
  await morphgrid(colleague, ["import", join(finished, "out")]);
  expect((await json(colleague, "run toy.yaml --dry-run")).steps.pending).toBe(0);
});

test("gc frees space on a full disk", async (context) => {
  const project = folderWith();
  need(
    context,
    !(await execa("mount", ["-t", "tmpfs", "-o", "size=8m,nr_inodes=400", "none", project], { reject: false })).failed,
    "root, to mount a small disk",
  );
  try {
    cpSync(finished, project, { recursive: true });
    await execa("sh", ["-c", "cat /dev/zero > full; i=0; while true > empty$i; do i=$((i + 1)); done"], {
      cwd: project,
      reject: false,
    });
    const { exitCode, stderr } = await morphgrid(project, "gc --models");
    expect(exitCode, stderr).toBe(0);
    expect([stepFolders(project, "train").length, stepFolders(project, "train", "records").length]).toEqual([0, 2]);
    expect(await json(project, "results toy")).toEqual(await json(finished, "results toy"));
  } finally {
    await execa("umount", [project]);
  }
});

test("stray files in a store are ignored, and damaged steps are made again", async () => {
  const project = copyOfFinished();
  const records = join(project, ".morphgrid/experiments");
  writeFileSync(join(records, "._toy.json"), "\0\x05\x16");
  for (const copy of ["toy (1).json", "toy-copy.json"]) cpSync(join(records, "toy.json"), join(records, copy));
  writeFileSync(join(stepFolders(project, "analyse")[0], "manifest.json"), "");
  writeFileSync(join(stepFolders(project, "analyse")[1], "manifest.json"), '{"format": 1, "ke');
  const model = join(stepFolders(project, "train")[0], "model.safetensors");
  rmSync(model);
  expect(await json(project, "status")).toHaveLength(2);
  expect((await json(project, "run toy.yaml")).steps).toMatchObject({ ran: 2, failed: 0 });
  expect((await json(project, "run toy.yaml --models --threads 1")).steps).toMatchObject({ ran: 1, failed: 0 });
  expect(existsSync(model)).toBe(true);
});

test("the umask decides who may read a step", () => {
  const modes = stepFolders(finished, "").map((folder) => statSync(folder).mode & 0o777);
  expect(new Set(modes)).toEqual(new Set([0o777 & ~process.umask()]));
});

test("a run waits for gc, and a trainer whose claim was taken over stops", async () => {
  const project = copyOfFinished();
  edit(project, { grid: {}, training: { ...STUDY.training, maxEpochs: 9999 } });
  const collecting = tryClaim(join(project, ".morphgrid/collecting"));
  const running = morphgrid(project, "run toy.yaml --checkpoint-every 0.1 --threads 1");
  await until(() => readdirSync(join(project, ".morphgrid/coordinators")).length > 0);
  expect(await statuses(project, "toy")).toEqual(["toy/bpe/seed1 done", "toy/char/seed1 done"]);
  collecting?.release();
  await until(() => hasCheckpoint(project));
  const [folder] = stepFolders(project, "train", "work");
  running.kill("SIGSTOP");
  utimesSync(join(folder, "claim.1"), 0, 0);
  const ours = tryClaim(folder);
  running.kill("SIGCONT");
  const { exitCode, stderr } = await running;
  ours?.release();
  expect([exitCode, stderr]).toEqual([130, expect.stringContaining("another process has taken over")]);
});

test("in a store of an earlier version, run says why it trains again, and the old results and models stay", async () => {
  const project = toyProject(STUDY);
  cpSync(join(ROOT, "tests/fixtures/format-1/store"), join(project, ".morphgrid"), { recursive: true });
  const before = await json(project, "results toy");
  const reason = /\d+ finished runs must run again.*\n {2}train: models are stronger/s;
  expect((await morphgrid(project, "run toy.yaml --dry-run")).stderr).toMatch(reason);
  const { stderr } = await morphgrid(project, "run toy.yaml --set segmentation=bpe");
  expect(stderr.slice(0, stderr.indexOf("done train"))).toMatch(reason);
  await morphgrid(project, "gc --results");
  const scores = (runs: { chrf: number }[]) => runs.map(({ chrf }) => chrf);
  expect(scores(await json(project, "results toy.old"))).toEqual(scores(before));
  expect((await morphgrid(project, "translate toy.old/tags/seed1", { input: "in lake, of dog.\n" })).stdout).toBe(
    "koirassa, järvissa.\n",
  );
});
