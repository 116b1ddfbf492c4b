import { seededRandom } from "@morphgrid/common";
import { expect, test } from "vitest";
import { bestPath, marginalsOf } from "./chain.ts";
import { tagOf } from "./tags.ts";

test.each([1, 2, 3, 4, 5])("partition function, marginals and best path equal enumeration (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const sizes = Array.from({ length: seed }, () => 1 + Math.floor(random() * 4));
  const scores = (length: number) => Float64Array.from({ length }, () => 30 * seed * (random() - 0.5) ** 3);
  const chain = sizes.map((size, at) => ({ own: scores(size), pairs: scores(size * (sizes[at - 1] ?? 1)) }));
  const paths = sizes.reduce<number[][]>(
    (starts, size) => starts.flatMap((start) => Array.from({ length: size }, (_, label) => [...start, label])),
    [[]],
  );
  const pairAt = (path: number[], at: number) => (path[at - 1] ?? 0) * sizes[at] + path[at];
  const weights = paths.map((path) =>
    Math.exp(chain.reduce((sum, { own, pairs }, at) => sum + own[path[at]] + pairs[pairAt(path, at)], 0)),
  );
  const mass = (keep: (path: number[]) => boolean) =>
    weights.reduce((sum, own, i) => sum + (keep(paths[i]) ? own : 0), 0);
  const total = mass(() => true);

  const { links, logPartition } = marginalsOf(chain);
  expect(logPartition).toBeCloseTo(Math.log(total), 9);
  for (const [at, { own, pairs }] of links.entries()) {
    for (const [label, chance] of own.entries())
      expect(chance).toBeCloseTo(mass((path) => path[at] === label) / total, 9);
    for (const [pair, chance] of pairs.entries())
      expect(chance).toBeCloseTo(mass((path) => pairAt(path, at) === pair) / total, 9);
  }
  expect(bestPath(chain)).toEqual(paths[weights.indexOf(Math.max(...weights))]);
});

test.each([
  ["Case=Ine Number=Plur Tense=Past", ["Number=Plur", "Case=Ine", ""]],
  ["tv prog p1 sg", ["sg", "", "p1"]],
  ["PL ESS 3", ["PL", "ESS", "3"]],
  ["prefix1:li suffix1:a", ["prefix1:li", "suffix1:a"]],
  ["Degree=Cmp", []],
])("the tag of %s", (inflection, tag) => {
  expect(tagOf(inflection.split(" "))).toEqual(tag);
});
