import { join } from "node:path";
import { expect, test } from "vitest";
import { toyProject } from "../../../../tests/support/cli.ts";
import { loadExperiment } from "./load.ts";

function load(changes: object, ...overrides: string[]) {
  const folder = toyProject(changes);
  return loadExperiment(join(folder, "toy.yaml"), overrides, folder);
}

test.each([
  [{ tune: { "model.dropuot": [0.1] } }, /toy\.yaml:\d+: model\.dropuot is not a setting.*dropout/],
  [{ tune: { "model.dropout": [0.1, 7] } }, /toy\.yaml:\d+: model\.dropout must be below 1/],
  [{ tune: { "model.dropout": 0.1 } }, /must be a list of values/],
  [{ tune: { "corpus.size": [100, 200] } }, /cannot be tuned/],
  [{ tune: { "generation.epochs": [1, 2] } }, /no cell has generation\.epochs/],
  [{ tune: { trials: 1, "model.dropout": [0, 0.1] } }, /tune\.trials must be/],
  [
    { tune: { "model.dropout": [0, 0.1] }, grid: { "model.dropout": [0.2, 0.3] } },
    /0\.2 and 0\.3 differ only in what tune chooses/,
  ],
  [{ seeds: { min: 3, max: 8 }, grid: { seed: [1, 2] } }, /takes the place of a seed axis/],
  [{ seeds: { min: 1 } }, /seeds\.min must be at least 2/],
  [{ seeds: { min: 5, max: 4 } }, /seeds\.max must be at least seeds\.min/],
])("%j is refused", async (changes, message) => {
  await expect(load(changes)).rejects.toThrow(message);
});

test("a setting of segmentation is tuned on whichever side has it", async () => {
  const grid = { segmentation: { mixed: { source: "bpe", target: "char" }, char: "char" } };
  const { cells } = await load({ tune: { "segmentation.merges": [10, 20] }, grid });
  expect(cells[0].trials?.map(({ settings }) => settings.segmentation)).toMatchObject(
    [10, 20].map((merges) => ({ source: { merges }, target: { method: "char" } })),
  );
  expect(cells[1].trials).toBeUndefined();
});

test("--set changes a range, lifts tuning, and names seeds in place of open ones", async () => {
  const changes = { tune: { "model.dropout": [0, 0.1] }, seeds: { min: 3, max: 8 } };
  const [narrowed] = (await load(changes, "tune.model.dropout=[0.2,0.3,0.4]")).cells;
  expect([narrowed.seeds, narrowed.trials?.map(({ values }) => values["model.dropout"])]).toEqual([
    [1, 2, 3],
    [0.2, 0.3, 0.4],
  ]);
  const [plain] = (await load(changes, "tune=none", "seed=[5,6]")).cells;
  expect([plain.seeds, plain.trials, plain.settings.seeds]).toEqual([[5, 6], undefined, undefined]);
});
