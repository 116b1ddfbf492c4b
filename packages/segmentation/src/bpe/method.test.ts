import { readLines, seededRandom } from "@morphgrid/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileWith } from "../../../../tests/support/files.ts";
import { python } from "../../../../tests/support/python.ts";
import { countPieces } from "../evaluation/statistics.ts";
import { loadSegmenter } from "../methods.ts";
import type { Learned } from "../segmenter.ts";
import { lineSegmenter } from "../text.ts";
import { tally } from "../words.ts";
import { bpe } from "./method.ts";

const TEXTBOOK = new Map(Object.entries({ low: 5, lower: 2, newest: 6, widest: 3 }));
const learn = (counts: Map<string, number>, merges: number) => bpe.learn({ counts }, { merges }) as Learned;

test("learns the textbook merges", () => {
  expect(learn(TEXTBOOK, 5).model).toBe("#version: 0.2\ns t</w>\ne st</w>\nl o\nw est</w>\nn e\n");
});

test("reports the size that it reached", () => {
  expect(learn(TEXTBOOK, 8000)).toMatchObject({ facts: { merges: 13 }, shortfall: "only 13 of 8,000 merges" });
});

test("agrees with subword-nmt on ties, runs of one letter and characters above U+FFFF", () => {
  const word = fc.string({ unit: fc.constantFrom("a", "a", "b", "ﬁ", "😀"), minLength: 2, maxLength: 9 });
  const texts = fc
    .sample(fc.array(word, { minLength: 4, maxLength: 40, size: "max" }), 150)
    .map((words) => [...words, words[0]]);
  const expected = python(
    `
import io
from subword_nmt.learn_bpe import learn_bpe
from subword_nmt.apply_bpe import BPE
result = []
for words in data:
    codes = io.StringIO()
    learn_bpe(io.StringIO(" ".join(words)), codes, 8)
    old = io.StringIO(codes.getvalue().split("\\n", 1)[1].replace("</w>", ""))
    result.append([codes.getvalue(), *(BPE(file).process_line(" ".join(words)) for file in (codes, old))])`,
    texts,
  );
  const ours = texts.map((words) => {
    const { model } = learn(new Map(words.map((text) => [text, words.filter((other) => other === text).length])), 8);
    const lines = model.split("\n");
    const headerless = lines.slice(1).map((line) => line.replace("</w>", ""));
    return [model, ...[lines, headerless].map((codes) => lineSegmenter(loadSegmenter(codes))(words.join(" ")))];
  });
  expect(ours).toEqual(expected);
});

test.each([0.1, 0.5])("dropout %f draws segmentations as often as subword-nmt does", (dropout) => {
  const { model } = learn(new Map([...TEXTBOOK, ["aaaaa", 3]]), 100);
  const segment = lineSegmenter(loadSegmenter(model.split("\n"), { dropout }), { random: seededRandom(7) });
  const ours = ["newest", "lowest", "aaaaaa"].map((word) => [
    word,
    Array.from({ length: 20_000 }, () => segment(word)),
  ]);
  const pValues = python(
    `
import collections, io, random
from scipy.stats import chi2_contingency
from subword_nmt.apply_bpe import BPE
random.seed(1)
bpe, result = BPE(io.StringIO(data["model"])), []
for word, draws in data["ours"]:
    a, b = collections.Counter(draws), collections.Counter(bpe.process_line(word, data["dropout"]) for _ in draws)
    result.append(chi2_contingency([[a[key], b[key]] for key, count in (a + b).items() if count > 10]).pvalue)`,
    { model, dropout, ours },
  );
  expect(Math.min(...pValues)).toBeGreaterThan(0.001);
});

test("dropout 1 gives characters", () => {
  const segmenter = loadSegmenter(learn(TEXTBOOK, 9).model.split("\n"), { dropout: 1 });
  expect(segmenter.sample?.("newest", seededRandom(1))).toEqual([..."newest"]);
});

test("a faulty codes file is an error with its line", () => {
  expect(() => loadSegmenter(["#version: 0.2", "a b", "a b c"], {}, { name: "codes" })).toThrow(
    "codes:3: a merge is two symbols",
  );
});

test("glossaries and the vocabulary threshold work as in subword-nmt", () => {
  const word = fc.string({
    unit: fc.constantFrom("a", "a", "b", "ç", "1", "٢", "US", "<x>", "{a}"),
    minLength: 1,
    maxLength: 8,
  });
  const glossaries = fc.subarray([
    "US",
    String.raw`\d+`,
    String.raw`\<\w*>`,
    "ab",
    String.raw`[\w]1`,
    "{a}",
    String.raw`\bç{1,2}\b`,
  ]);
  const cases = fc
    .sample(fc.tuple(fc.array(word, { minLength: 30, maxLength: 40 }), glossaries, fc.integer({ min: 1, max: 3 })), 200)
    .map(([words, glossaries, threshold]) => {
      const counts = tally([...words, ...words.slice(0, 9)]);
      const model = learn(counts, 25).model.split("\n");
      return { words, glossaries, threshold, model, pieces: [...countPieces(loadSegmenter(model), counts)] };
    });
  const expected = python(
    `
import io
from subword_nmt.apply_bpe import BPE
result = []
for case in data:
    vocabulary = {piece for piece, count in case["pieces"] if count >= case["threshold"]}
    bpe = BPE(io.StringIO("\\n".join(case["model"])), vocab=vocabulary, glossaries=case["glossaries"])
    result.append(bpe.process_line(" ".join(case["words"])))`,
    cases,
  );
  const ours = cases.map(({ words, glossaries, threshold, model, pieces }) =>
    lineSegmenter(
      loadSegmenter(model, { glossaries, vocabularyThreshold: threshold }, { pieceCounts: new Map(pieces) }),
    )(words.join(" ")),
  );
  expect(ours).toEqual(expected);
});

test.each(["(", "a*"])("the glossary %s is refused", (glossary) => {
  expect(() => loadSegmenter(["#version: 0.2"], { glossaries: [glossary] })).toThrow("must be a regular expression");
});

test("a CR inside a word survives in the codes file", async () => {
  const lines = await readLines(fileWith(learn(tally(["ab\rc", "xb\rd", "yb\re"]), 1).model));
  expect(loadSegmenter(lines).split("zb\rz")).toEqual(["z", "b\r", "z"]);
});

test.each(["ev@@ 12", "3 evler"])("a file that starts with %s is no model", (line) => {
  expect(() => loadSegmenter([line])).toThrow("not a segmentation model");
});
