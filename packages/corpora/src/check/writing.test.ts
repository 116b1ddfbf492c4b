import { seededRandom } from "@morphgrid/common";
import { expect, test } from "vitest";
import { toyPairs } from "../../../../tests/support/cli.ts";
import { fileWith, sharedData } from "../../../../tests/support/files.ts";
import { loadSides, misalignments } from "../../../../tools/planting.ts";
import { findFault } from "../prepare/clean.ts";
import { corpusSchema } from "../settings.ts";
import { openCorpus } from "../sources/open.ts";
import { tokenize } from "../text/words.ts";
import { checkBitext } from "./check.ts";

const PAIRS = toyPairs(300);

async function messages(kind: string, train: string[], test: string[] = [], letters?: string): Promise<string[]> {
  const [bitext] = (await openCorpus(fileWith(train), { source: "en", target: "qaa" })).bitexts;
  const pairs = test.map((target, i) => ({ line: i + 1, source: "the dog.", target }));
  const { findings } = await checkBitext(bitext, { test: pairs }, { letters });
  return findings.filter((finding) => finding.kind === kind).map(({ message }) => message);
}

test.each([
  ["Koira, kissa, talo, järvi.", /in the target, 25\.0% of the words .* training text is in lower case/],
  ["коира, кисса, talo.", /66\.7% .* in the Cyrillic script/],
  ["kıssa, kala.", /50\.0% .* above all ı \(U\+0131\)/],
])("says why training lacks characters of %s", async (line, message) =>
  expect(await messages("unseen", PAIRS, [line])).toEqual([expect.stringMatching(message)]),
);

test("another normal form is reported as that, and makes no character unseen", async () => {
  const decomposed = PAIRS.map((pair) => pair.normalize("NFD"));
  expect(await messages("unseen", decomposed, ["järvi."])).toEqual([]);
  expect(await messages("normalisation", decomposed, ["järvi."])).toEqual([
    expect.stringContaining("training is in NFD, and dev or test in NFC"),
  ]);
});

test("suggests signs that are used as letters, but no quotation marks", async () => {
  const written = (from: RegExp, to: string) => PAIRS.map((pair) => pair.replace(from, to));
  const wixarika = written(/(?<=\t.*)i/g, "+");
  expect(await messages("letters", wixarika)).toEqual([
    expect.stringContaining('corpus.letters (or --letters) to "+"'),
  ]);
  expect(await messages("letters", wixarika, [], "+")).toEqual([]);
  expect(await messages("letters", written(/ssa\b/g, "ssa'"))).toEqual([expect.stringContaining(`to "'"`)]);
  expect(await messages("letters", written(/\t(.*)/g, "\t'$1'"))).toEqual([]);
});

test("a glossary among sentences is no misalignment", async (context) => {
  const sides = await loadSides(sharedData(context, ""), [
    "en",
    "fi",
    "flores200/dev/eng.dev.gz",
    "flores200/dev/fin.dev.gz",
  ]);
  const random = seededRandom(1);
  const glosses = sides.sources.slice(0, 80).map((line) =>
    line
      .split(" ")
      .slice(-2 - Math.floor(8 * random()))
      .join(" "),
  );
  const headwords = sides.targets.slice(0, 80).map((line) => line.split(" ")[1]);
  const [sources, targets] = [
    sides.sources.toSpliced(500, 0, ...glosses),
    sides.targets.toSpliced(500, 0, ...headwords),
  ];
  expect(await misalignments({ ...sides, sources, targets })).toEqual([]);
});

test.each([
  ["Tibetan", "བོད་སྐད་"],
  ["Thai", "ภาษา"],
  ["Chinese", "语言"],
  ["Amharic", "ቋንቋ፡"],
])("length limits mean the same in %s", (_, word) => {
  const { clean } = corpusSchema.parse({ source: "en", target: "xx", test: "a" });
  const fault = (words: number, theirs = words) =>
    findFault({ line: 1, source: "language ".repeat(words), target: word.repeat(theirs) }, clean, tokenize);
  expect([fault(1), fault(70), fault(70, 220), fault(30, 1)]).toEqual([undefined, undefined, "tooLong", "ratio"]);
});
