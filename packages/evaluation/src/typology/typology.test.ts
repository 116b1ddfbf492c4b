import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mean, seededRandom } from "@morphgrid/common";
import { readTaggedTreebank, wordsOf } from "@morphgrid/tagging";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT, sharedData } from "../../../../tests/support/files.ts";
import { python } from "../../../../tests/support/python.ts";
import { pearson, spearman } from "../statistics/correlation.ts";
import { endingFinder, fusionRulesSchema } from "./fusion.ts";
import { regress } from "./regression.ts";
import { countMorphemes } from "./synthesis.ts";

const endingOf = endingFinder(
  fusionRulesSchema.parse(parse(readFileSync(join(ROOT, "configs/fusion/es.yaml"), "utf8"))),
);

test.each([
  ["hablar", "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin", "ó", 0.8],
  ["hablar", "Mood=Sub|Number=Plur|Person=1|Tense=Imp|VerbForm=Fin", "áramos", 0.5],
  ["apoyar", "Gender=Fem|Number=Sing|Tense=Past|VerbForm=Part", "ada", 2 / 3],
  ["comer", "VerbForm=Inf", "er", 0],
  ["oír", "VerbForm=Ger", "iendo", 0],
])("%s with %s ends in %s, whose fusion is %f", (lemma, feats, spelling, fusion) => {
  expect(endingOf({ lemma, upos: "VERB", feats })).toEqual({ spelling, fusion });
  expect(endingOf({ lemma, upos: "NOUN", feats })).toBeUndefined();
});

test("the rules cover a treebank's verbs, and spell the endings that those have", async (context) => {
  const words = (await readTaggedTreebank(sharedData(context, "ud/UD_Spanish-GSD/es_gsd-ud-dev.conllu.gz"))).flatMap(
    wordsOf,
  );
  const verbs = words.filter(({ upos }) => upos === "VERB");
  const covered = verbs.flatMap((verb) => (endingOf(verb) ? { ...verb, ...endingOf(verb) } : []));
  // In the treebank, the others have no infinitive as their lemma, or lack features.
  expect(covered.length / verbs.length).toBeGreaterThan(0.95);
  // The rest are irregular.
  expect(mean(covered.map(({ form, spelling = "" }) => Number(form.toLowerCase().endsWith(spelling))))).toBeGreaterThan(
    0.88,
  );
});

test.each([
  ["NOUN", "Case=Nom|Number=Sing|Person=3", 1],
  ["NOUN", "Case=Loc|Number=Plur|Number[psor]=Plur|Person=3|Person[psor]=1", 4],
  ["VERB", "Aspect=Perf|Mood=Ind|Number=Plur|Person=1|Polarity=Neg|Tense=Past", 4],
  ["_", "3;ESS;N;PL;PSS1P", 4],
  ["v", "iv|prog|cop|aor|p1|pl", 3],
])("%s %s has %i morphemes", (upos, feats, count) => {
  expect(countMorphemes({ lemma: "", upos, feats })).toBe(count);
});

const random = seededRandom(1);
const length = Array.from({ length: 200 }, () => 1 + Math.floor(9 * random()));
const synthesis = length.map((words) => 1 + random() + words / 10);
const scores = length.map((words, i) => 80 - 9 * synthesis[i] + (90 * random()) / words);

test("slopes, robust errors and correlations equal NumPy's and SciPy's", () => {
  const expected = python(
    `
import numpy as np
from scipy import stats
y, *xs = map(np.array, data)
x = np.column_stack([np.ones(len(y)), *map(stats.zscore, xs)])
slopes = np.linalg.lstsq(x, y, rcond=None)[0]
rest, bread = y - x @ slopes, np.linalg.inv(x.T @ x)
errors = np.sqrt(np.diag(bread @ (x.T * rest**2) @ x @ bread) * len(y) / (len(y) - 3))
result = [*slopes[1:], *errors[1:], 1 - rest.var() / y.var(), stats.pearsonr(y, xs[1])[0], stats.spearmanr(y, xs[1])[0]]`,
    [scores, synthesis, length],
  );
  const { effects = [], rSquared } = regress(scores, { synthesis, constant: length.map(() => 1), length }) ?? {};
  const ours = [...effects.map(({ slope }) => slope), ...effects.map(({ error }) => error), rSquared];
  expect([...ours, pearson(scores, length), spearman(scores, length)]).toEqual(
    expected.map((value: number) => expect.closeTo(value, 8)),
  );
});

test("predictors that cannot be told apart, or too few sentences, give no regression", () => {
  expect(regress(scores, { length, twice: length.map((words) => 2 * words) })).toBeUndefined();
  expect(regress(scores.slice(0, 9), { length: length.slice(0, 9) })).toBeUndefined();
});
