import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { allLogs, json, morphgrid, products, stepFolders, TOY, toyProject, WAVES } from "./support/cli.ts";

const RUN = "run toy.yaml --threads 1 --device cpu";
let project: string;
let messages: string;

const manifests = (kind: string) =>
  stepFolders(project, kind).map((folder) => JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")));

beforeAll(async () => {
  project = toyProject(WAVES);
  ({ stderr: messages } = await morphgrid(project, RUN));
});

test("before training, run says how long it may take, and that the test set is too small", async () => {
  expect(messages).toMatch(/should take at least .* and at most .*first guess.*done train/s);
  expect(messages).not.toMatch(/too small/);
  const { stdout } = await morphgrid(
    project,
    "run toy.yaml --dry-run --set scoring.margin=1 --set decoding.beam=1 --set seed=[7,8]",
  );
  expect(stdout).toMatch(/A test set of 60 sentences is too small.* About 310 sentences would do/);
  expect(stdout).not.toMatch(/first guess/);
});

test("the best trial on dev is chosen, a hopeless one is dropped, and none translates the test set", async () => {
  const trials = await json(project, "results toy --trials");
  const [hopeless, ...finalists] = trials;
  expect(hopeless).toMatchObject({ status: "dropped", devScore: null });
  expect(hopeless.epochs).toBeLessThan(24);
  const best = finalists.toSorted((a, b) => (b.devScore ?? 0) - (a.devScore ?? 0))[0];
  expect(best.status).toBe("chosen");
  const runs = await json(project, "results toy");
  for (const { cell, tuned } of runs) expect(tuned).toEqual(cell.cell === "tuned" ? best.values : {});
  const { runs: recorded } = JSON.parse(readFileSync(join(project, ".morphgrid/experiments/toy.json"), "utf8"));
  const onTest = manifests("translate").filter(({ settings }) => settings.set === "test");
  expect(new Set(onTest.map(({ key }) => key))).toEqual(new Set(recorded.map(({ steps }) => steps.translate)));
  expect(allLogs(project)).toMatch(/resumed after update/);
  const page = readFileSync(join(project, ".morphgrid/reports/toy/index.html"), "utf8");
  expect(page).toMatch(/Tuned on dev for tuned: training.learningRate 0.0\d+.*>dropped</s);
});

test("a trial that was paused and taken further is the very model of an untuned run", async () => {
  const [{ tuned }] = (await json(project, "results toy")).slice(-1);
  const plain = toyProject({
    ...WAVES,
    grid: {},
    seeds: undefined,
    training: { ...WAVES.training, learningRate: tuned["training.learningRate"] },
  });
  await morphgrid(plain, RUN);
  expect(Object.keys(products(plain))).toHaveLength(3);
  expect(products(project)).toMatchObject(products(plain));
});

test("seeds are added until the verdict is settled, and an export carries the whole of it", async () => {
  const rows = await json(project, "compare toy");
  expect(rows[1]).toMatchObject({ verdict: "equivalent", openSeeds: true, margin: 9 });
  expect(rows[1].seeds).toBeGreaterThan(2);
  expect(await json(project, "compare toy --tally")).toMatchObject([{ equivalent: 1, ties: 0 }]);
  expect(await json(project, "gc --results --dry-run")).toEqual([]);
  await morphgrid(project, "export toy --out out");
  const elsewhere = toyProject(WAVES);
  await morphgrid(elsewhere, `import ${project}/out`);
  expect((await json(elsewhere, RUN, { env: { MORPHGRID_PYTHON: "/nowhere" } })).steps).toMatchObject({ ran: 0 });
  for (const command of ["compare toy.yaml", "results toy.yaml --trials"])
    expect(await json(elsewhere, command)).toEqual(await json(project, command));
});

test("a trial that diverges is a result, and a cell is tuned only in the settings that it has", async () => {
  const own = toyProject({
    training: { ...TOY.training, maxEpochs: 1 },
    tune: { training: { learningRate: [1e30, 0.02] }, "segmentation.merges": [30] },
    grid: { segmentation: ["bpe", "char"] },
  });
  expect((await morphgrid(own, RUN)).exitCode).toBe(0);
  expect((await json(own, "results toy --trials")).map(({ status }) => status)).toEqual([
    "diverged",
    "chosen",
    "diverged",
    "chosen",
  ]);
  expect((await json(own, "results toy")).map(({ tuned }) => tuned)).toEqual([
    { "training.learningRate": 0.02, "segmentation.merges": 30 },
    { "training.learningRate": 0.02 },
  ]);
  writeFileSync(join(own, "toy.yaml"), readFileSync(join(own, "toy.yaml"), "utf8").replace("1e+30", "0.01"));
  expect(await json(own, "results toy.yaml")).toMatchObject([0, 1].map(() => ({ status: "pending", tuned: null })));
});
