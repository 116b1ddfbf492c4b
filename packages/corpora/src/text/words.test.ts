import { lowercase, readLines } from "@morphgrid/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sharedData } from "../../../../tests/support/files.ts";
import { awkwardLine } from "../../../../tests/support/text.ts";
import { detokenize, tokenize, tokenizerFor } from "./words.ts";

test("tokenising is exactly reversible", () =>
  fc.assert(
    fc.property(
      fc.oneof(
        awkwardLine,
        fc.string({ unit: fc.constantFrom(..."猫がภาษាខ្a1.་\u200b\u200d\u0301 𠀀🇫") }),
        fc.string({ unit: "binary" }),
      ),
      (text) => {
        const sentence = tokenize(text);
        expect(detokenize(sentence)).toBe(text);
        expect(sentence.spaces.join("")).toMatch(/^\p{White_Space}*$/u);
      },
    ),
  ));

test.each([
  ['"Tom\'a 3.5 kg," dedi.', ['"', "Tom'a", "3.5", "kg", ",", '"', "dedi", "."]],
  ["EU:n linja-auto - kyllä.Ei!Jo", ["EU:n", "linja-auto", "-", "kyllä.Ei", "!", "Jo"]],
  ["bog‘larda pel·lícula ‘ye' ma˥˩", ["bog‘larda", "pel·lícula", "‘", "ye", "'", "ma˥˩"]],
  ["བོད་སྐད་ཡིག།", ["བོད་", "སྐད་", "ཡིག", "།"]],
  ["ฉันกินข้าว", ["ฉัน", "กิน", "ข้าว"]],
  ["我们喜欢Wi-Fi。", ["我们", "喜欢", "Wi-Fi", "。"]],
  ["ខ្ញុំ\u200bទៅ", ["ខ្ញុំ\u200b", "ទៅ"]],
  ["ఫోన్\u200cలో അവന്\u200d.", ["ఫోన్\u200cలో", "അവന്\u200d", "."]],
  ["நான் வருகிறேன்!", ["நான்", "வருகிறேன்", "!"]],
])("finds the words of %s", (text, words) => expect(tokenize(text).words).toEqual(words));

test("a language may name further letters, whatever they mean in a pattern", () => {
  expect(tokenizerFor("+']^\\")("t+r+k+a, ye' a]^\\b").words).toEqual(["t+r+k+a", ",", "ye'", "a]^\\b"]);
});

test.for(["eng", "fin", "tur", "kaz", "tam"])(
  "in %s, the words are ICU's, but for our links",
  async (language, context) => {
    const segmenter = new Intl.Segmenter("en", { granularity: "word" });
    const lines = await readLines(sharedData(context, `flores200/dev/${language}.dev.gz`));
    const plain = lines.filter((line) => !/[-:\u200b\u200e]|\d['’]|['’]\d/.test(line));
    expect(plain.length).toBeGreaterThan(500);
    for (const line of plain)
      expect(tokenize(line).words).toEqual(
        [...segmenter.segment(line)].map(({ segment }) => segment).filter((word) => word.trim()),
      );
  },
);

test("lowercases by the text's language", () => {
  expect(["tr", "tur_Latn", "TR-tr"].map((code) => lowercase("İZMİR ILIK", code))).toEqual(Array(3).fill("izmir ılık"));
  expect(lowercase("ILL", "en")).toBe("ill");
});
