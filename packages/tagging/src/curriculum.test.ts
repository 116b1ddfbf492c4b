import { expect, test } from "vitest";
import { difficultyOf, findFeatureErrors, weighSentences } from "./curriculum.ts";

const words = (...feats: string[]) => feats.map((one) => ({ lemma: "_", upos: "NOUN", feats: one }));

test("sentences with the features that translations lack weigh more", () => {
  const references = Array(10).fill(words("Case=Dat", "Case=Nom", "Case=Nom", "Case=Dat"));
  const errors = findFeatureErrors(references, Array(10).fill(words("Case=Nom", "Case=Nom", "Case=Nom")));
  expect(errors).toEqual({
    overall: 0.5,
    byFeature: new Map([
      ["Case=Dat", 25 / 30],
      ["Case=Nom", 5 / 30],
    ]),
  });
  const sentences = [words("Case=Dat|Number=Plur", "_"), words("_"), words("Case=Nom")];
  const difficulties = sentences.map((sentence) => difficultyOf(sentence, errors));
  expect(difficulties).toEqual([25 / 30, 0.5, 5 / 30]);
  expect(weighSentences(difficulties, 1)).toEqual([5 / 3, 1, 1 / 3].map((weight) => expect.closeTo(weight, 9)));
});

test("a model without errors leaves all weights at 1", () => {
  const errors = findFeatureErrors([words("Case=Dat")], [words("Case=Dat")]);
  expect(
    weighSentences(
      [words("Case=Dat"), []].map((sentence) => difficultyOf(sentence, errors)),
      2,
    ),
  ).toEqual([1, 1]);
});
