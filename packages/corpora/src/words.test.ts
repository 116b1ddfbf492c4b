import { lowercase } from "@morphgrid/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { awkwardLine } from "../../../tests/support/text.ts";
import { countWords, detokenize, tokenize } from "./words.ts";

test("tokenising is exactly reversible", () =>
  fc.assert(
    fc.property(fc.oneof(awkwardLine, fc.string({ unit: "binary" })), (text) => {
      const sentence = tokenize(text);
      expect(detokenize(sentence)).toBe(text);
      expect(sentence.spaces.join("")).toMatch(/^\p{White_Space}*$/u);
      expect(countWords(text)).toBe(sentence.words.length);
    }),
  ));

test.each([
  ['"Tom\'a 3.5 kg," dedi.', ['"', "Tom'a", "3.5", "kg", ",", '"', "dedi", "."]],
  ["EU:n linja-auto - kyllä.Ei", ["EU:n", "linja-auto", "-", "kyllä", ".", "Ei"]],
  ["ఫోన్\u200cలో അവന്\u200d.", ["ఫోన్\u200cలో", "അവന്\u200d", "."]],
  ["நான் வருகிறேன்!", ["நான்", "வருகிறேன்", "!"]],
])("finds the words of %s", (text, words) => expect(tokenize(text).words).toEqual(words));

test("lowercases by the text's language", () => {
  expect(["tr", "tur_Latn", "TR-tr"].map((code) => lowercase("İZMİR ILIK", code))).toEqual(Array(3).fill("izmir ılık"));
  expect(lowercase("ILL", "en")).toBe("ill");
});
