import { expect, test } from "vitest";
import { fileWith } from "../../../../tests/support/files.ts";
import { HintFinder } from "./hints.ts";
import { Classes } from "./lexicon.ts";
import { scoreTagger } from "./scores.ts";
import { readVectors } from "./vectors.ts";

function tokens(...texts: string[]) {
  return texts.map((text) => {
    const [form, lemma, upos, feats = "_"] = text.split(" ");
    return { form, lemma, upos, feats };
  });
}

test("a training word gets no hint from itself, and a new one from its stem and its ending", () => {
  const text = tokens("evde ev NOUN Case=Loc", "eli el NOUN Case=Dat", "gitsin git VERB");
  const classes = new Classes("tr");
  const finder = new HintFinder(classes.learn([text], []));
  const [set, script] = classes.find(text[0]);
  expect(finder.find("evde", [set, script])).toEqual({ sets: new Map(), scripts: new Map() });
  expect(finder.find("evde").sets.has(set)).toBe(true);
  expect(finder.find("Elde")).toEqual({ sets: new Map([[set, 4]]), scripts: new Map([[script, 6]]), stem: "el" });
  expect(finder.find("gitde").sets).toEqual(new Map());
});

test("scores equal those worked out on paper", () => {
  const gold = tokens("a kitten N A=1", "b b N A=2", "c _ V", "d d V A=1");
  const given = tokens("a sitting N A=1", "b b N A=1", "c x N B=1", "d d V A=1");
  // F1 by tag: N 4/5, V 2/3, A=1 4/5, A=2 0. They are right 2, 2, 2 and 1 times; 8 are given and 5 of those right.
  expect(scoreTagger(gold, given)).toEqual({
    tokens: 4,
    lemmaAccuracy: 2 / 3,
    lemmaDistance: 1,
    tagSetAccuracy: 0.5,
    posAccuracy: 0.75,
    microF1: 10 / 15,
    weightedF1: expect.closeTo((2 * (0.8 + 2 / 3 + 0.8)) / 7, 12),
    macroF1: expect.closeTo((0.8 + 2 / 3 + 0.8) / 4, 12),
  });
});

test.each(["3 2\nev 1 -1\nat 1 1 \nsu 9 9\n", "\uFEFFev\t1\t-1\r\n\r\nev 5 5\r\nat 1 1\r\n"])(
  "reads the first vectors of %j",
  async (text) => {
    expect(await readVectors(fileWith(text), 2)).toEqual({
      words: ["ev", "at"],
      width: 2,
      values: Float32Array.of(0, 0, 1, -1, 1, 1),
    });
  },
);

test.each([
  ["2 2\nev 1 2\nat 1\n", ":3: expected a word and 2 numbers"],
  ["ev 1 2\nat 1 x\n", ":2: expected a word and 2 numbers"],
  ["ev\n", ":1: expected a word and 1 to 4,096"],
  ["", "holds no word vectors"],
])("refuses the vectors %j", async (text, message) => {
  await expect(readVectors(fileWith(text), 9)).rejects.toThrow(message);
});
