import { seededRandom } from "@morphgrid/common";
import { expect, test } from "vitest";
import { fileWith } from "../../../../tests/support/files.ts";
import { python } from "../../../../tests/support/python.ts";
import { formatAligner, loadAligner } from "./file.ts";
import type { WordPair } from "./model.ts";
import { formatPharaoh, symmetrise } from "./symmetrise.ts";
import { trainAligner } from "./train.ts";

const LANGUAGES = { source: "en", target: "tr" };

/** A cipher in which the first word moves to the end. */
function cipher(count: number, seed: number): WordPair[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const words = [...new Set(Array.from({ length: 6 }, () => Math.floor(random() * 60)))];
    return [words.map((word) => `s${word}`), [...words.slice(1), words[0]].map((word) => `t${word}`)];
  });
}

test("without the prior, its probabilities are those of textbook IBM Model 1", async () => {
  const pairs = cipher(40, 1).filter(([source]) => source.length === 6);
  const { cells, words, chances } = await trainAligner([pairs], {
    ...LANGUAGES,
    tension: 0,
    nullChance: 1 / 7,
    iterations: 3,
  });
  const expected: [string, string, number][] = python(
    `
from collections import defaultdict
t = defaultdict(lambda: 1.0)
for _ in range(3):
    counts, totals = defaultdict(float), defaultdict(float)
    for source, target in data:
        for f in target:
            z = sum(t[e, f] for e in ["", *source])
            for e in ["", *source]:
                counts[e, f] += t[e, f] / z
                totals[e] += t[e, f] / z
    t = {(e, f): count / totals[e] for (e, f), count in counts.items()}
result = [[e, f, p] for (e, f), p in t.items()]`,
    pairs,
  );
  expect(expected.length).toBeGreaterThan(500);
  for (const [source, target, chance] of expected)
    expect(chances[0][cells.get(words[0].id(source), words[1].id(target))]).toBeCloseTo(chance, 3);
});

test("aligns new pairs against the diagonal, and the same after saving", async () => {
  const model = await trainAligner([cipher(600, 1)], LANGUAGES);
  const loaded = await loadAligner(fileWith([...formatAligner({ model, tokenize: true })].join("")));
  expect(loaded.tokenize).toBe(true);
  for (const pair of cipher(50, 2)) {
    const { length } = pair[0];
    expect(model.align(pair)).toEqual(pair[0].map((_, i) => [i, (i + length - 1) % length]));
    expect(loaded.model.align([pair[0].map((word) => word.toUpperCase()), pair[1]])).toEqual(model.align(pair));
  }
  expect(
    formatPharaoh(
      model.align([
        ["x", "y", "z"],
        ["u", "v", "w"],
      ]),
    ),
  ).toBe("0-0 1-1 2-2");
  expect(model.align([[], ["t1"]])).toEqual([]);
});

test("symmetrising grows from what both directions agree on", () => {
  const forward = [
    [0, 0],
    [0, 1],
    [2, 2],
    [0, 4],
    [5, 6],
  ] as const;
  const backward = [
    [0, 0],
    [2, 2],
    [3, 3],
    [1, 1],
    [7, 0],
  ] as const;
  expect(formatPharaoh(symmetrise(forward, backward))).toBe("0-0 0-1 1-1 2-2 3-3 5-6");
});

test("a model that is cut short is refused", async () => {
  const lines = [...formatAligner({ model: await trainAligner([cipher(9, 1)], LANGUAGES), tokenize: false })];
  await expect(loadAligner(fileWith(lines.slice(0, -1).join("")))).rejects.toThrow(/cut short/);
  await expect(loadAligner(fileWith("#version: 0.2\n"))).rejects.toThrow(/:1: not an aligner/);
});
