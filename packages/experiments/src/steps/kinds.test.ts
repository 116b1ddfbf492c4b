import { groupIntoJobs } from "@morphgrid/pipeline";
import { expect, test } from "vitest";
import { KINDS } from "./kinds.ts";

test("on a cluster a run is one job, and an analysis that needs a tagger is another", () => {
  const steps = [
    ["references", "lemmatise", {}],
    ["train", "train", {}],
    ["translate", "translate", { train: "train" }],
    ["score", "score", { translate: "translate" }],
    ["outputs", "lemmatise", { translate: "translate" }],
    ["analyse", "analyse", { translate: "translate", references: "references", outputs: "outputs" }],
  ] as const;
  const jobs = groupIntoJobs(
    KINDS,
    steps.map(([key, kind, inputs]) => ({ key, kind, inputs, label: "", settings: {} })),
  );
  expect(jobs.map((job) => job.map(({ key }) => key))).toEqual([
    ["references"],
    ["train", "translate", "score"],
    ["outputs", "analyse"],
  ]);
});
