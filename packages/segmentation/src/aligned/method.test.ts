import { seededRandom } from "@morphgrid/common";
import { expect, test } from "vitest";
import { boundaryScores } from "../evaluation/boundaries.ts";
import { learnSegmenter, loadSegmenter } from "../methods.ts";
import type { SentencePair } from "../segmenter.ts";
import { tally } from "../words.ts";

const random = seededRandom(1);
const pick = <T>(items: ArrayLike<T>): T => items[Math.floor(random() * items.length)];
const inventMorphs = (count: number, length: () => number) => [
  ...new Set(Array.from({ length: count }, () => Array.from({ length: length() }, () => pick("aklo")).join(""))),
];

async function learn(sentences: SentencePair[], pieces: number) {
  async function* pairs() {
    yield sentences;
  }
  const counts = tally(sentences.flatMap(([, words]) => words));
  return loadSegmenter((await learnSegmenter({ counts, pairs }, { method: "aligned", pieces })).model.split("\n"));
}

test("finds the stems and suffixes of a toy language, and cuts without a source", async () => {
  const [stems, suffixes] = [inventMorphs(40, () => pick([3, 4])), inventMorphs(12, () => pick([2, 3]))];
  const words = Array.from({ length: 3000 }, () => [pick(stems), pick(suffixes)]);
  const sentences = words.map(
    ([stem, suffix]): SentencePair => [[`stem-${stem}`, `suffix-${suffix}`], [stem + suffix]],
  );
  const segmenter = await learn(sentences, stems.length + suffixes.length + 5);
  const gold = new Map(words.map((morphs) => [morphs.join(""), [morphs]]));
  expect((await boundaryScores(segmenter, gold)).f1).toBeGreaterThan(0.95);
});

test.each([0, 1])(
  "with room for half of some equally frequent words, it keeps half %i, which has steady translations",
  async (half) => {
    const words = ["kalo", "lako", "okal", "alok", "kola", "loka"];
    const sentences = Array.from({ length: 1200 }, (_, i): SentencePair => {
      const steady = i % 2 === half;
      return [[steady ? `word${i % 6}` : `noise${i}`], [words[i % 6]]];
    });
    const { split } = await learn(sentences, 5 + 3);
    expect(words.map((word) => split(word).length === 1)).toEqual(words.map((_, i) => i % 2 === half));
  },
);

test("it needs translations", async () => {
  await expect(learnSegmenter({ counts: tally(["ev"]) }, { method: "aligned" })).rejects.toThrow(
    "with their translations",
  );
});
