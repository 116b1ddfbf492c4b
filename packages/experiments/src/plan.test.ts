import { createHash } from "node:crypto";
import { join } from "node:path";
import { groupIntoJobs, Resources, stepKey } from "@morphgrid/pipeline";
import { expect, test } from "vitest";
import { toyPairs, toyProject } from "../../../tests/support/cli.ts";
import { loadExperiment } from "./config/load.ts";
import { hashCorpora, planExperiment } from "./plan.ts";
import { KINDS } from "./steps/kinds.ts";

async function plan(changes: object = {}, overrides: string[] = [], files = {}) {
  const folder = toyProject(changes, files);
  const experiment = await loadExperiment(join(folder, "toy.yaml"), overrides, folder);
  return planExperiment(experiment, await hashCorpora(experiment));
}

const GRID = { grid: { "segmentation.dropout": [0, 0.1], seed: [1, 2, 3] } };

test("the bytes behind a key are pinned, since stores depend on them", () => {
  const bytes = '{"inputs":{"a":"x","b":"y"},"kind":"score","settings":{"tokenize":"13a"},"version":3}';
  expect(stepKey(KINDS, "score", { tokenize: "13a" }, { b: "y", a: "x" })).toBe(
    `score-${createHash("sha256").update(bytes).digest("hex").slice(0, 20)}`,
  );
});

test("cells share equal steps, and a run is one Slurm job", async () => {
  const { steps } = await plan(GRID);
  const count = (kind: string) => steps.filter((step) => step.kind === kind).length;
  expect(["corpus", "segmenter", "encode", "train", "translate", "score"].map(count)).toEqual([1, 1, 2, 6, 12, 14]);
  const jobs = groupIntoJobs(KINDS, steps).map((job) => job.map((step) => step.kind).join());
  expect(jobs.filter((job) => job === "train,translate,score,analyse,translate,score,analyse")).toHaveLength(6);
});

test.each([
  ["name=other", []],
  ["corpus.train=copy.tsv", []],
  ["scoring.metric=bleu", ["train", "translate", "score", "analyse"]],
  ["scoring.tokenize=intl", ["score", "analyse"]],
  ["decoding.beam=9", ["translate", "score", "analyse"]],
  ["seed=2", ["train", "translate", "score", "analyse"]],
  ["segmentation.dropout=0.1", ["encode", "train", "translate", "score", "analyse"]],
])("%s changes the keys of %j", async (override, kinds) => {
  const before = new Set((await plan()).steps.map((step) => step.key));
  const after = await plan({}, [override], { "copy.tsv": toyPairs(600) });
  expect([...new Set(after.steps.filter((step) => !before.has(step.key)).map((step) => step.kind))]).toEqual(kinds);
});

test.each([
  [{}, 6, 8, [8, 1]],
  [{}, 2, 8, [2, 4]],
  [{ jobs: 2 }, 6, 8, [2, 4]],
  [{ jobs: 99 }, 99, 2, [2, 1]],
  [{ threads: 3 }, 6, 8, [2, 3]],
])("%j with %i runs on %i cores does not oversubscribe them", (options, runs, cores, expected) => {
  const { jobs, threads } = new Resources(options, runs, undefined, cores);
  expect([jobs, threads]).toEqual(expected);
});

test("GPUs take four small runs each or one large, evenly", async () => {
  const python = { gpus: ["A", "B"], torch: "2" };
  for (const [width, expected] of [
    [32, [0, 1, 0, 1, 0, 1, 0, 1, undefined]],
    [2048, [0, 1, undefined]],
  ] as const) {
    const train = (await plan({}, [`model.width=${width}`])).steps.filter((step) => step.kind === "train")[0];
    const resources = new Resources({}, 20, python, 16);
    const places = expected.map(() => resources.acquire(KINDS, train));
    expect(places.map((place) => place?.gpu)).toEqual(expected);
    places[1]?.release();
    expect(resources.acquire(KINDS, train)?.gpu).toBe(1);
  }
});
