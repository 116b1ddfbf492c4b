import { seededRandom, sum } from "@morphgrid/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PieceIndex } from "../trie.ts";
import { tally } from "../words.ts";
import { bestPath, latticeOf, posteriors, randomPath } from "./lattice.ts";

const PIECES = ["a", "b", "😀", "ab", "ba", "aa", "a😀", "aba", "bab"];
const INDEX = new PieceIndex(PIECES);

function enumerate(text: string): number[][] {
  if (text === "") return [[]];
  return PIECES.flatMap((piece, id) =>
    text.startsWith(piece) ? enumerate(text.slice(piece.length)).map((rest) => [id, ...rest]) : [],
  );
}

test("the sum, the posteriors and the best path equal those of all segmentations, one by one", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "😀"), minLength: 1, maxLength: 9 });
  const chance = fc.double({ min: 0.001, max: 1, noNaN: true });
  fc.assert(
    fc.property(text, fc.array(chance, { minLength: 9, maxLength: 9 }), (word, chances) => {
      const weigh = (path: number[]) => path.reduce((product, id) => product * chances[id], 1);
      const paths = enumerate(word);
      const total = sum(paths.map(weigh));
      const lattice = latticeOf(word, INDEX);
      const uses = PIECES.map(() => 0);
      const found = posteriors(lattice, Float64Array.from(chances), (id, posterior) => {
        uses[id] += posterior;
      });
      expect(found / total).toBeCloseTo(1, 10);
      for (const id of PIECES.keys()) {
        expect(uses[id]).toBeCloseTo(
          sum(paths.map((path) => weigh(path) * path.filter((each) => each === id).length)) / total,
          10,
        );
      }
      const best = bestPath(lattice, (id) => Math.log(chances[id])).map(({ piece }) => piece);
      expect(weigh(best) / Math.max(...paths.map(weigh))).toBeCloseTo(1, 10);
    }),
  );
});

test("paths are drawn in proportion to their probabilities", () => {
  const [random, lattice, draws] = [seededRandom(1), latticeOf("ababa", INDEX), 40_000];
  const scoreOf = (id: number) => -1 - id / 4;
  const seen = tally(
    Array.from({ length: draws }, () =>
      randomPath(lattice, scoreOf, random)
        .map(({ piece }) => piece)
        .join(),
    ),
  );
  const weights = new Map(enumerate("ababa").map((path) => [path.join(), Math.exp(sum(path.map(scoreOf)))]));
  for (const [path, weight] of weights) {
    const expected = (draws * weight) / sum(weights.values());
    expect(Math.abs((seen.get(path) ?? 0) - expected)).toBeLessThan(4 * Math.sqrt(expected));
  }
});
