import { seededRandom } from "@morphgrid/common";
import type { ExperimentRecord, Manifest } from "@morphgrid/store";
import { expect, test } from "vitest";
import { compareCells } from "./comparison.ts";
import type { Study } from "./study.ts";
import { tallyComparisons } from "./tally.ts";

interface Cell {
  /** The share of answers that are right, for each seed. A seed with none has not finished. */
  right: (number | undefined)[];
  facts?: object;
  references?: string;
}

const GOOD = { right: [0.8, 0.81, 0.79] };
const BAD = { right: [0.5, 0.51, 0.49] };
const SHORT = { facts: { stillImproving: true } };

function studyOf(cells: Record<string, Cell>, metric = "accuracy"): Study {
  const random = seededRandom(1);
  const difficulties = Array.from({ length: 400 }, random);
  const [manifests, counts] = [new Map<string | undefined, Partial<Manifest>>(), new Map<string | undefined, string>()];
  const runs = Object.entries(cells).flatMap(([label, { right, facts = {}, references = "same" }]) =>
    right.map((share, seed) => {
      const steps = { train: `train ${label}${seed}`, score: `score ${label}${seed}` };
      if (share !== undefined) {
        const hits = difficulties.map((difficulty) => Number(difficulty < share));
        const value = (100 * hits.filter(Boolean).length) / hits.length;
        const scores = [{ testSet: "test", metric, value, signature: "" }];
        manifests.set(steps.train, { facts: { device: "cpu", precision: "fp32", ...facts } });
        manifests.set(steps.score, { facts: { references: { test: references } }, scores });
        counts.set(steps.score, hits.map((hit) => `${hit}\t1\n`).join(""));
      }
      return { name: `${label}/${seed}`, cell: { system: label }, seed, metrics: [metric], steps };
    }),
  );
  return {
    record: { axes: ["system"], baseline: { system: "old" }, runs } as unknown as ExperimentRecord,
    testSet: "test",
    manifest: (key) => manifests.get(key) as Manifest,
    text: (key, name) => (name.endsWith(".tsv") ? counts.get(key) : undefined),
    failure: () => undefined,
    state: ({ steps }) => ({ status: manifests.has(steps.score) ? "done" : "pending" }),
  };
}

test.each<[string, string | null, Cell, Cell]>([
  ["better", null, BAD, GOOD],
  ["worse", null, GOOD, BAD],
  ["ahead", "the baseline has not converged", { ...BAD, ...SHORT }, GOOD],
  ["ahead", "it has not converged", BAD, { ...GOOD, ...SHORT }],
  ["behind", "neither has converged", { ...GOOD, ...SHORT }, { ...BAD, ...SHORT }],
  ["unclear", "within the noise of seeds and test set", GOOD, { right: [0.79, 0.8, 0.82], ...SHORT }],
  ["equivalent", null, { right: [0.8, 0.8, 0.8] }, { right: [0.8, 0.8, 0.8] }],
  ["unclear", "runs of this cell are missing", BAD, { right: [0.8, 0.81, undefined] }],
  ["unclear", "one seed cannot show how much runs vary; use two or more", BAD, { right: [0.9] }],
  ["unclear", "it has another test set or tokeniser than the baseline", BAD, { ...GOOD, references: "other" }],
])("%s: %s", (verdict, reason, old, cell) => {
  expect(compareCells(studyOf({ old, cell }), "accuracy")).toMatchObject([
    { verdict: "baseline" },
    { verdict, reason },
  ]);
});

test("fewer edits win in TER", () => {
  const rows = compareCells(studyOf({ old: { right: [0.65, 0.66, 0.64] }, more: GOOD, fewer: BAD }, "ter"), "ter");
  expect(rows.map(({ verdict }) => verdict)).toEqual(["baseline", "worse", "better"]);
});

test("a tally keeps a lead at a short budget apart from a win", () => {
  const rows = compareCells(studyOf({ old: BAD, sure: GOOD, early: { ...GOOD, ...SHORT } }), "accuracy");
  expect(tallyComparisons(rows, ["system"])).toMatchObject([
    { label: "sure", wins: 1, ahead: 0, ties: 0 },
    { label: "early", wins: 0, ahead: 1, ties: 0 },
  ]);
});

test("a comparison names the platforms of both its cells", () => {
  const cell = { ...GOOD, facts: { device: "NVIDIA A100", precision: "bf16" } };
  expect(compareCells(studyOf({ old: BAD, cell }), "accuracy").map(({ platforms }) => platforms)).toEqual([
    ["fp32 on a CPU"],
    ["bf16 on a GPU", "fp32 on a CPU"],
  ]);
});
