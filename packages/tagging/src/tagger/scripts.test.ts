import fc from "fast-check";
import { expect, test } from "vitest";
import { sharedData } from "../../../../tests/support/files.ts";
import { readTaggedTreebank, wordsOf } from "../analysis.ts";
import { applyScript, findScript } from "./scripts.ts";

test.each([
  ["evlerde", "ev", "kedilerde", "kedi", "tr"],
  ["Kitabı", "kitap", "dolabı", "dolap", "tr"],
  ["IŞIKLAR", "ışık", "İLANLAR", "ilan", "tr"],
  ["İzmir'de", "İzmir", "McCoy'da", "McCoy", "tr"],
  ["gesagt", "sagen", "gemacht", "machen", "de"],
  ["Flüsse", "Fluss", "Stürme", "Sturm", "de"],
  ["paris", "Paris", "london", "London", "en"],
  ["went", "go", "anything", "go", "en"],
])("the script from %s to %s turns %s into %s", (word, lemma, other, otherLemma, language) => {
  expect(applyScript(findScript(word, lemma, language), other, language)).toBe(otherLemma);
});

test("a script that would use up the word does not fit", () => {
  expect(applyScript(findScript("evlerde", "ev", "tr"), "yerde", "tr")).toBeUndefined();
});

test("any word's script gives its lemma back, also after a trip through JSON", () => {
  const text = fc.string({ unit: fc.constantFrom(...'abAIİıiß¦+-→;\\"0😀😁'), minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(text, text, fc.constantFrom("tr", "en"), (word, lemma, language) => {
      expect(applyScript(JSON.parse(JSON.stringify(findScript(word, lemma, language))), word, language)).toBe(lemma);
    }),
    { numRuns: 3000 },
  );
});

test("a real treebank needs few scripts, and each gives its lemma", async (context) => {
  const path = sharedData(context, "ud/UD_Turkish-IMST/tr_imst-ud-dev.conllu.gz");
  const tokens = (await readTaggedTreebank(path)).flatMap(wordsOf);
  const scripts = tokens.map(({ form, lemma }) => findScript(form, lemma, "tr"));
  expect(tokens.filter(({ form, lemma }, i) => applyScript(scripts[i], form, "tr") !== lemma)).toEqual([]);
  expect(new Set(scripts.map((script) => JSON.stringify(script))).size).toBeLessThan(300);
});
