import { tokenize } from "@morphgrid/corpora";
import fc from "fast-check";
import { expect, test } from "vitest";
import { morphologyOf } from "../typology/morphology.ts";
import { analyseOutput } from "./analyse.ts";
import { classifyErrors } from "./errors.ts";

const words = (text: string) => (text.match(/\S+/g) ?? []).map((form) => ({ form, lemma: form.replace(/s$/, "") }));
const show = (errors: (string | undefined)[]) => errors.map((error) => error?.[0] ?? ".").join("");

test.each([
  ["cat", "cats", "i", "i"],
  ["the cat sat", "the dog sat", ".l.", ".l."],
  ["the big cat", "the cat", ".m.", ".."],
  ["the cat", "the big cat", "..", ".e."],
  ["today he came home", "he came home today", "r...", "...r"],
  ["cats eat fish now", "eat fish now cat", "i...", "...i"],
  ["a a b", "a b", "m..", ".."],
  ["a b", "", "mm", ""],
])("%j translated as %j", (reference, output, inReference, inOutput) => {
  const errors = classifyErrors(words(reference), words(output));
  expect([show(errors.reference), show(errors.output)]).toEqual([inReference, inOutput]);
});

test("the words without an error or only reordered are those that the two share", () => {
  const sentence = fc.array(fc.constantFrom("a", "as", "b", "bs", "c"), { maxLength: 8 });
  fc.assert(
    fc.property(sentence, sentence, (reference, output) => {
      const count = (all: unknown[], one: unknown) => all.filter((other) => other === one).length;
      const shared = [...new Set(reference)].reduce(
        (total, word) => total + Math.min(count(reference, word), count(output, word)),
        0,
      );
      const errors = classifyErrors(words(reference.join(" ")), words(output.join(" ")));
      for (const side of [errors.reference, errors.output])
        expect(count(side, undefined) + count(side, "reordering")).toBe(shared);
      expect(count(errors.reference, "inflection")).toBe(count(errors.output, "inflection"));
    }),
  );
});

test("an analysis counts words by frequency, tags and synthesis, without case or punctuation", () => {
  const tagged = (text: string, ...tags: string[]) => ({
    ...tokenize(text),
    analyses: tags.map((tag) => ({
      lemma: tag.split(" ")[0],
      upos: tag.split(" ")[1],
      feats: tag.split(" ")[2] ?? "_",
    })),
  });
  const analysis = analyseOutput(
    [tagged("12 ışık evdim!", "12 NUM", "ışık NOUN", "ev NOUN", "! PUNCT"), tagged("")],
    [
      tagged("Işık evlerde.", "ışık NOUN Case=Nom", "ev NOUN Case=Loc|Number=Plur", ". PUNCT"),
      tagged("Gel", "gel VERB"),
    ],
    { language: "tr", tokenize: "13a", frequencies: new Map([["ışık", 12]]), ...morphologyOf() },
  );
  expect(analysis).toMatchObject({
    referenceWords: 3,
    outputWords: 3,
    errors: { inflection: 1, reordering: 0, missing: 1, extra: 1, lexical: 0 },
    unlisted: { words: 1, examples: ["evdim"] },
    indices: { synthesis: 5 / 3 },
    lengths: [{ group: "1–4", sentences: 2 }],
  });
  const groups = analysis.accuracy
    .filter(({ within }) => within === "all")
    .map(({ group, right, words }) => `${group} ${right}/${words}`);
  expect(groups.sort()).toEqual([
    "1 1/2",
    "10–99 1/1",
    "3 0/1",
    "Case=Loc 0/1",
    "Case=Nom 1/1",
    "NOUN 1/2",
    "Number=Plur 0/1",
    "VERB 0/1",
    "unseen 0/2",
  ]);
});

test("a sentence too long to align is counted as skipped", () => {
  const texts = ["a ".repeat(50_000), "b"].map(tokenize);
  expect(analyseOutput(texts, texts, { language: "en", tokenize: "13a" })).toMatchObject({
    skipped: 1,
    referenceWords: 1,
  });
});

test("a segmenter's piece is a morpheme unless it is only punctuation", () => {
  const pieces: Record<string, string[]> = {
    "Tom'a": ["Tom", "'", "a"],
    "Mary'ye": ["Mary'", "ye"],
    கடலை: ["கடல", "ை"],
  };
  const { indices } = analyseOutput([tokenize("ev")], [tokenize("Tom'a Mary'ye கடலை")], {
    language: "tr",
    tokenize: "13a",
    ...morphologyOf({ split: (word) => pieces[word] }),
  });
  expect(indices?.synthesis).toBe(2);
});
