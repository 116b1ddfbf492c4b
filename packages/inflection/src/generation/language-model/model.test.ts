import { seededRandom, sum } from "@morphgrid/common";
import { expect, test } from "vitest";
import { fileWith } from "../../../../../tests/support/files.ts";
import { python } from "../../../../../tests/support/python.ts";
import { formatArpa, readArpa } from "./arpa.ts";
import { learnLanguageModel } from "./learn.ts";
import type { LanguageModel } from "./model.ts";

const random = seededRandom(1);
const TEXT = Array.from({ length: 400 }, () =>
  Array.from({ length: Math.floor(random() * 7) }, () => `w${Math.floor(1 / (random() + 0.004))}`),
);

function logProbOf(model: LanguageModel, sentence: readonly string[]): number {
  const ids = ["<s>", ...sentence, "</s>"].map((word) => model.idOf(word));
  return sum(ids.slice(1).map((word, i) => model.logProb(ids.slice(0, i + 1), word)));
}

test.each([1, 2, 3, 4])("every distribution of order %i adds up to one", (order) => {
  const model = learnLanguageModel(TEXT, order);
  for (const history of [["<s>"], ["<s>", "w1"], ["w1", "w2", "w1"], ["never", "w3"], ["w1", "never"]]) {
    const ids = history.map((word) => model.idOf(word));
    expect(sum(model.words.texts.map((_, word) => 10 ** model.logProb(ids, word)))).toBeCloseTo(1, 9);
  }
});

test("a bigram model has the probabilities worked out by hand", () => {
  // Words follow 1, 2 and 1 different words (a, b, end), and the discounts are 0.5 and 1.
  const model = learnLanguageModel([["a", "b"], ["a", "b"], ["b"]], 2);
  const [a, b] = ["a", "b"].map((word) => model.idOf(word));
  const alone = (2 - 1) / 4 + 2 / 4 / 4;
  expect(10 ** model.logProb([], b)).toBeCloseTo(alone);
  // One bigram occurs once, two twice and one three times, so a count of 2 loses 2 - 3 × 0.2 × 1 ÷ 2.
  expect(10 ** model.logProb([a], b)).toBeCloseTo((2 - 1.7) / 2 + (1.7 / 2) * alone);
});

test("another reader of ARPA gives the same scores, and so does ours", async () => {
  const model = learnLanguageModel(TEXT.slice(20), 3);
  const path = fileWith([...formatArpa(model)].join(""));
  const sentences = TEXT.slice(0, 20).filter(({ length }) => length > 0);
  const expected = sentences.map((sentence) => expect.closeTo(logProbOf(model, sentence), 4));
  const code = "import arpa\nmodel = arpa.loadf(data[0])[0]\nresult = [model.log_s(' '.join(s)) for s in data[1]]";
  expect(python(code, [path, sentences])).toEqual(expected);
  const read = await readArpa(path);
  expect(sentences.map((sentence) => logProbOf(read, sentence))).toEqual(expected);
});

test("the choice of forms is the likeliest of all", () => {
  const model = learnLanguageModel(TEXT, 3);
  const options = [["w9", "w2"], ["w5"], ["never", "w3", "w4"]];
  const all = [0, 1].flatMap((first) => [0, 1, 2].map((last) => [first, 0, last]));
  const score = (choice: number[]) =>
    logProbOf(
      model,
      choice.map((i, at) => options[at][i]),
    );
  expect(model.choose(options)).toEqual(all.sort((x, y) => score(y) - score(x))[0]);
  expect(model.choose([])).toEqual([]);
});

const ARPA = [
  "made by hand",
  "",
  "\\data\\",
  "ngram  1=   3",
  "ngram 2=1",
  "",
  "\\1-grams:",
  "-99 <s> -0.5",
  "-1\ta",
  "-2e0 </s>",
  "\\2-grams:",
  "-0.25 <s> a",
  "\\end\\",
];

test("a file with a title, spaces, CRLF and missing back-off weights is read", async () => {
  const model = await readArpa(fileWith(`\uFEFF${ARPA.join("\r\n")}`));
  expect([["a"], []].map((sentence) => logProbOf(model, sentence))).toEqual([-2.25, -2.5]);
});

test.each([
  [ARPA.slice(0, -1), ":12: the file ends before"],
  [ARPA.with(8, "-1"), ":9: expected a log-probability, 1 word"],
  [ARPA.with(8, ""), ":11: the header declares 3 1-grams, but there are 2"],
  [ARPA.with(3, "ngram 1=99999999999"), ":4: a language model may have 30 million"],
  [ARPA.with(10, "\\3-grams:"), ":11: expected \\2-grams:"],
  [["talo"], "not an ARPA file"],
])("a faulty file is refused with its line (%#)", async (lines, message) => {
  await expect(readArpa(fileWith(lines))).rejects.toThrow(message);
});
