import { expect, test } from "vitest";
import { fileWith, sharedData } from "../../../../tests/support/files.ts";
import { boundaryScores } from "./boundaries.ts";
import { readGold } from "./gold.ts";

const read = async (lines: string | string[]) => Object.fromEntries((await readGold(fileWith(lines))).words);

test.each([
  ["Morpho Challenge", ["Cikar\tCik:cik ar:+AOR ~:+3SG", "ev\tev:ev", "kaCIk\tkaCIk:kacik"]],
  ["SIGMORPHON's words", ["çikar\tçik @@ar\t100", "ev\tev\t000", "kaçık\tkaçık\t000"]],
  ["a spreadsheet's quotes and empty column", ['"çikar"\t\t"çik @@ar"', '"ev"\t\t"ev"', '"kaçık"\t\t"kaçık"']],
  ["SIGMORPHON's sentences", ["çikar ev kaçık\tçik @@ar ev kaçık"]],
  ["Morfessor's annotations", ["# a comment", "çikar çik ar", "ev ev", "kaçık kaçık"]],
  ["middle dots", ["çikar ev\tçik·ar ev", "kaçık çikar\tkaçık çik·ar"]],
])("reads %s, also with a BOM, CRLF, a title and blank rows", async (_, lines) => {
  const expected = { çikar: [["çik", "ar"]], ev: [["ev"]], kaçık: [["kaçık"]] };
  expect(await read(lines)).toEqual(expected);
  expect(await read(`\uFEFF${["Gold words: a · b @@c", "word\tsegments", ...lines, "", "\t"].join("\r\n")}`)).toEqual(
    expected,
  );
});

test("keeps alternatives and escaped colons, and counts canonical segmentations out", async () => {
  const words = await read(["talo\ttalo:talo", "eu:n\teu\\::eu n:+GEN, eu\\:n:eun"]);
  expect(words["eu:n"]).toEqual([["eu:", "n"], ["eu:n"]]);
  expect((await readGold(fileWith(["cats\tcat @@s", "flies\tfly @@s"]))).unspelt).toEqual([2]);
  await expect(read(["", "just some text"])).rejects.toThrow("file.txt:2: expected a word");
});

test("reads every word of the real files", async (context) => {
  for (const [path, size] of [
    ["morphochallenge2010/goldstd_combined.segmentation.tur", 1760],
    ["morphochallenge2010/goldstd_combined.segmentation.eng", 1686],
    ["sigmorphon2022-segmentation/ces.word.dev.tsv", 4000],
  ] as const) {
    const { words, unspelt } = await readGold(sharedData(context, path));
    expect([words.size, unspelt]).toEqual([size, []]);
  }
});

test("cuts are pooled over words, each against its best alternative", async () => {
  const { words } = await readGold(fileWith(["abcd ab cd, a b c d", "efg efg", "hij h i j"]));
  const pieces: Record<string, string[]> = { abcd: ["ab", "cd"], efg: ["e", "fg"], hij: ["hij"] };
  expect(await boundaryScores({ split: (word) => pieces[word] }, words)).toEqual({
    precision: 1 / 2,
    recall: 1 / 3,
    f1: 2 / 5,
  });
});
