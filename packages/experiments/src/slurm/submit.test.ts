import { expect, test } from "vitest";
import { groupIntoJobs } from "./submit.ts";

test("a step joins its run's job unless it needs a job that is submitted later", () => {
  const inputs = {
    tags1: {},
    round: {},
    review1: { train: "round", tags: "tags1" },
    tags2: {},
    review2: { train: "round", tags: "tags2" },
  };
  const steps = Object.entries(inputs).map(([key, own]) => ({ key, kind: "", label: "", settings: {}, inputs: own }));
  expect(groupIntoJobs(steps).map((job) => job.map(({ key }) => key))).toEqual([
    ["tags1"],
    ["round", "review1"],
    ["tags2"],
    ["review2"],
  ]);
});

test("an analysis that needs a tagger is a job of its own", () => {
  const inputs = {
    references: {},
    translate: {},
    score: { translate: "translate" },
    lemmatise: { translate: "translate" },
    analyse: { translate: "translate", references: "references", outputs: "lemmatise" },
  };
  const steps = Object.entries(inputs).map(([key, own]) => ({ key, kind: key, label: "", settings: {}, inputs: own }));
  expect(groupIntoJobs(steps).map((job) => job.map(({ key }) => key))).toEqual([
    ["references"],
    ["translate", "score"],
    ["lemmatise", "analyse"],
  ]);
});
