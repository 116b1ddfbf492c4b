import { seededRandom } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora";
import { joinPieces, joinTokens, learnSegmenter, lineSegmenter, loadSegmenter, METHODS } from "@morphgrid/segmentation";
import fc from "fast-check";
import { expect, test } from "vitest";
import { awkwardLine } from "./support/text.ts";

function learnFrom(line: string, method: string, settings = {}) {
  const counts = new Map(line.split(" ").flatMap((word) => (word ? [[word, 2] as const] : [])));
  return loadSegmenter(learnSegmenter(counts, { method }).model.split("\n"), settings);
}

const variants: [string, object][] = [
  ...Object.keys(METHODS).map((name): [string, object] => [name, {}]),
  ["bpe", { dropout: 0.3 }],
];

test.each(variants)("joining undoes %s %j", (method, settings) =>
  fc.assert(
    fc.property(awkwardLine, awkwardLine, (seen, unseen) => {
      const segmenter = learnFrom(seen, method, settings);
      const random = seededRandom(1);
      for (const line of [seen, unseen]) {
        expect(joinPieces(lineSegmenter(segmenter, { random })(line))).toBe(line);
        expect(joinTokens(lineSegmenter(segmenter, { random, tokenizer: tokenize })(line))).toBe(line);
      }
    }),
    {
      examples: [
        ["yaz@@ bana", "kat▁iki"],
        ["ఫోన్\u200cలో", "അവന്\u200d"],
        ["a@@", ""],
      ],
    },
  ),
);

test("spacing marks attach to punctuation, so a word is always the same token", () => {
  const segment = lineSegmenter(learnFrom("kedi", "word"), { tokenizer: tokenize });
  expect(segment('"kedi" (kedi).')).toBe('"￭ kedi ￭" (￭ kedi ￭) ￭.');
});

test("marks that a translator leaves dangling do not reach the output", () => {
  expect(joinTokens("￭, kedi@@ ￭. (￭ ￭) ev@@")).toBe(", kedi. () ev");
});
