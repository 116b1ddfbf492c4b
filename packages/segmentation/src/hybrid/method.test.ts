import { copyFileSync, rmSync } from "node:fs";
import { readLines } from "@morphgrid/common";
import { execa } from "execa";
import { expect, test } from "vitest";
import { basqueAnalyser, fileWith, floresWords, sharedData } from "../../../../tests/support/files.ts";
import { boundaryScores } from "../evaluation/boundaries.ts";
import { readGold } from "../evaluation/gold.ts";
import { learnSegmenter, loadSegmenter } from "../methods.ts";
import type { WordCounts } from "../segmenter.ts";
import { countFileWords } from "../training-text.ts";
import { tally } from "../words.ts";

async function learn(counts: WordCounts, settings: object) {
  const learned = await learnSegmenter({ counts }, { method: "hybrid", ...settings });
  return { ...learned, segmenter: loadSegmenter(learned.model.split("\n")) };
}

test("cuts the Kazakh examples of GoURMET's D2.1 as its Table 1 does", async (context) => {
  const analyses = sharedData(context, "apertium-analyses/kaz.stream.gz");
  const { segmenter } = await learn(tally((await floresWords(context, "kaz")).flat()), { language: "kk", analyses });
  expect(segmenter.split("университетінің")).toEqual(["университет", "інің"]);
  expect(segmenter.split("«Университетінің»,")).toEqual(["«Университет", "інің»,"]);
  expect(segmenter.candidates?.("жасалмайды").sort()).toEqual([
    ["жаса", "лмайды"],
    ["жасал", "майды"],
  ]);
});

test("on the Turkish gold words that no setting was tuned on, cuts are precise, and split suffixes find most", async (context) => {
  const counts = await countFileWords([sharedData(context, "tatoeba-eng-tur-tokenised/pairs.tr.gz")]);
  const lines = await readLines(sharedData(context, "morphochallenge2010/goldstd_combined.segmentation.tur"));
  const { words } = await readGold(fileWith(lines.filter((_, i) => i % 2 === 1)));
  const settings = { language: "tr", analyses: sharedData(context, "apertium-analyses/tur.stream.gz") };
  const { segmenter } = await learn(counts, settings);
  expect((await boundaryScores(segmenter, words)).precision).toBeGreaterThanOrEqual(0.95);
  expect(
    (await boundaryScores((await learn(counts, { ...settings, splitSuffixes: true })).segmenter, words)).f1,
  ).toBeGreaterThanOrEqual(0.7);
  expect(["IŞIKLARI", "İşçiler", "İngiltere'ye"].map(segmenter.split)).toEqual([
    ["IŞIK", "LARI"],
    ["İşçi", "ler"],
    ["İngiltere", "'ye"],
  ]);

  await expect(learn(counts, { analyses: settings.analyses })).rejects.toThrow("add --language");
  const english = await countFileWords([sharedData(context, "tatoeba-eng-tur-tokenised/pairs.en.gz")]);
  await expect(learn(english, settings)).rejects.toThrow("Is it for another language?");
});

const BASQUE = ["etxe", "mendi", "liburu", "kale", "herri"].flatMap((stem) =>
  ["", "an", "ak", "tik"].map((suffix) => stem + suffix),
);

test("a model keeps its analyser, and cuts new words as one from the saved output does", async (context) => {
  const analyser = fileWith("", "eu.bin");
  copyFileSync(basqueAnalyser(context), analyser);
  const fresh = ["Zuhaitzetik", "itsasoan", "Bilbotik", "qwertztik", "a/b"];
  const { stdout } = await execa("lt-proc", ["-w", analyser], {
    input: `${[...BASQUE, ...fresh.slice(0, 4)].join("\n")}\n`,
  });
  const [live, saved] = [
    await learn(tally(BASQUE), { analyser }),
    await learn(tally(BASQUE), { analyses: fileWith(stdout) }),
  ];
  rmSync(analyser);
  await live.segmenter.prepare?.(fresh);
  expect(fresh.map(live.segmenter.split)).toEqual([
    ["Zuhaitz", "etik"],
    ["itsaso", "an"],
    ["Bilbo", "tik"],
    ["qwertz", "tik"],
    ["a/b"],
  ]);
  expect(fresh.map(saved.segmenter.split)).toEqual(fresh.map(live.segmenter.split));
});

test("BPE on top never crosses a morph boundary, and the tokens of each stage are counted", async () => {
  const analyses = fileWith(BASQUE.map((word, i) => `^${word}/${BASQUE[i - (i % 4)]}<n>$`));
  const { facts, model, segmenter } = await learn(tally(BASQUE), { analyses, merges: 6 });
  expect(facts).toMatchObject({
    tokensAsWords: 20,
    tokensAsMorphs: 35,
    tokensAfterMerges: BASQUE.flatMap(segmenter.split).length,
  });
  expect(facts.tokensAfterMerges).toBeGreaterThan(35);
  expect((await learn(tally(BASQUE), { analyses, merges: 100 })).segmenter.split("etxetik")).toEqual(["etxe", "tik"]);
  expect(() => loadSegmenter(model.split("\n").slice(0, -5), {}, { name: "m" })).toThrow(
    /m:\d+: the model is damaged or cut short/,
  );
  await expect(learn(tally(BASQUE), {})).rejects.toThrow(
    /needs either an analyser or its saved analyses.*apertium-tur/,
  );
});
