import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allLogs, json, morphgrid, products, TOY, toyProject, until } from "./support/cli.ts";

const STUDY = {
  training: { ...TOY.training, maxEpochs: 4, warmup: 10 },
  grid: { segmentation: { bpe: {}, words: { method: "word", vocabulary: 3 } }, seed: [1, 2, 3] },
};
const CONVERGE = "--set training.maxEpochs=null --threads 1";

test("a short budget is behind, and taking it away goes on to convergence and to worse", async () => {
  const project = toyProject(STUDY);
  const { stdout } = await morphgrid(project, "run toy.yaml --threads 1");
  expect(stdout).toMatch(/words .* behind .*still improving/);
  expect((await json(project, "compare toy"))[1]).toMatchObject({ verdict: "behind", stillImproving: true });
  expect(await json(project, "compare toy --tally")).toMatchObject([{ losses: 0, ties: 0, behind: 1 }]);
  expect(allLogs(project)).not.toContain("resumed");

  const finished = morphgrid(project, `run toy.yaml ${CONVERGE}`);
  await until(async () => /train \d+% \(epoch \d+, dev score \d/.test((await morphgrid(project, "status toy")).stdout));
  expect((await finished).stderr).toMatch(/converged after \d/);
  expect(allLogs(project).match(/resumed after update/g)).toHaveLength(6);
  expect((await json(project, "compare toy"))[1]).toMatchObject({ verdict: "worse", stillImproving: false });
  for (const run of await json(project, "results toy")) {
    expect(run.expectedGain).toBeLessThan(1);
    expect(run.epochs).toBeGreaterThan(4);
  }
  await morphgrid(project, "report toy --out paper");
  expect(readFileSync(join(project, "paper/curves.svg"), "utf8")).toContain("Dev chrF++");
  expect((await json(project, `run toy.yaml --dry-run ${CONVERGE} --set seed=9`)).estimate).toMatchObject({
    unknown: 0,
  });

  const fresh = toyProject(STUDY);
  await morphgrid(fresh, `run toy.yaml ${CONVERGE} --set segmentation=bpe --set seed=1`);
  expect(Object.keys(products(fresh))).toHaveLength(3);
  expect(products(project)).toMatchObject(products(fresh));
});

test.each([
  ["chrf++", "none"],
  ["bleu", "13a"],
  ["bleu", "char"],
])("the worker's dev score by %s (%s) is that of the real output", async (metric, tokenize) => {
  const project = toyProject({ decoding: { beam: 1 }, scoring: { metric, tokenize }, training: STUDY.training });
  const { stderr } = await morphgrid(project, "run toy.yaml");
  const [run] = await json(project, "results toy --on dev");
  expect(run[metric]).toBeGreaterThan(5);
  expect(run[metric]).toBeLessThan(99);
  expect(Number(/done train.*dev score ([\d.]+)/.exec(stderr)?.[1])).toBeCloseTo(run[metric], 0);
});

test("a linear schedule without a budget is refused, with what to do", async () => {
  const project = toyProject({ training: { schedule: "linear" } });
  const { exitCode, stderr } = await morphgrid(project, "run toy.yaml --dry-run");
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/toy.yaml:\d+: training.schedule .*maxEpochs/)]);
});
