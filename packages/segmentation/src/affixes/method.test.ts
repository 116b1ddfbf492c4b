import { seededRandom, sum } from "@morphgrid/common";
import { expect, test } from "vitest";
import { floresWords } from "../../../../tests/support/files.ts";
import { learnSegmenter, loadSegmenter } from "../methods.ts";
import { cutsOf, tally } from "../words.ts";
import { AffixSampler } from "./gibbs.ts";
import type { Morphs } from "./model.ts";
import { affixSplitter } from "./split.ts";

function partitions(text: string): string[][] {
  if (text === "") return [[]];
  return [...text].flatMap((_, i) => partitions(text.slice(i + 1)).map((rest) => [text.slice(0, i + 1), ...rest]));
}

function analysesOf(word: string): Morphs[] {
  return partitions(word).flatMap((morphs) =>
    morphs.map((stem, i) => ({ prefixes: morphs.slice(0, i), stem, suffixes: morphs.slice(i + 1) })),
  );
}

test.each([1, 2])(
  "a word's segmentations are drawn with the model's probabilities, for stems of %i letters or more",
  (minStem) => {
    // The other words have one letter, so they are always stems and never move.
    const sampler = new AffixSampler(
      ["a", "a", "b", "abab"],
      { affixAlpha: 0.5, stemAlpha: 0.3, minStem },
      seededRandom(1),
    );
    const [substrings, onward, draws] = [7, 1 / 5, 40_000];
    const stemChance = (stem: string) => (({ a: 2, b: 1 })[stem] ?? 0) + 0.3;
    const weights = new Map(
      analysesOf("abab")
        .filter(({ stem }) => stem.length >= minStem)
        .map((morphs) => [
          JSON.stringify(morphs),
          stemChance(morphs.stem) * (onward / substrings) ** (morphs.prefixes.length + morphs.suffixes.length),
        ]),
    );
    const seen = tally(
      Array.from({ length: draws }, () => {
        sampler.sweep();
        return JSON.stringify(sampler.morphsOf(3));
      }),
    );
    expect([...weights.keys()]).toEqual(expect.arrayContaining([...seen.keys()]));
    for (const [morphs, weight] of weights) {
      const expected = (draws * weight) / sum(weights.values());
      expect(Math.abs((seen.get(morphs) ?? 0) - expected)).toBeLessThan(4 * Math.sqrt(expected) + 1);
    }
  },
);

test("finds Swahili's verbal prefixes, in any case", async (context) => {
  const counts = tally((await floresWords(context, "swh")).flat());
  const { model } = await learnSegmenter({ counts }, { method: "affixes", language: "sw", minStem: 3 });
  const { split } = loadSegmenter(model.split("\n"));
  const cuts = ["KUFANYA", "Walisema", "alitumia"].map((word) => cutsOf(split(word)));
  expect(cuts).toEqual([2, 4, 3].map((cut) => expect.arrayContaining([cut])));
});

test("affixes are cut where several share a part, and nowhere else", () => {
  const counted = (text: string) => new Map(text.split(" ").map((affix) => [affix, 1]));
  const prefixes = affixSplitter(counted("a wa i u ali wali ili uli ana wana"), "prefixes");
  expect(["wali", "wana", "wa"].map(prefixes)).toEqual([["wa", "li"], ["wana"], ["wa"]]);
  expect(affixSplitter(counted("m n k z dim din dik diz"), "suffixes")("dik")).toEqual(["di", "k"]);
});
