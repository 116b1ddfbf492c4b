import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { mapValues } from "@morphgrid/common";
import { direction } from "@morphgrid/corpora";
import type { Identify } from "@morphgrid/pipeline";
import { z } from "zod";
import { planSegmenters } from "../../data/plan-segmenters.ts";
import { identifyPrograms } from "../../steps/planner.ts";
import { defineSystem } from "../system.ts";
import { modelFolder } from "../trained.ts";
import { runToolkit, trainToolkit, translateWithToolkit } from "./steps.ts";

/** Any toolkit, by two commands. */
export const toolkit = defineSystem({
  kinds: { trainToolkit, runToolkit },
  settings: z.strictObject({
    train: z
      .string()
      .min(1)
      .describe("Reads train.source, train.target, dev.source and dev.target, and fills the folder model"),
    translate: z.string().min(1).describe("With that folder, translates standard input to standard output"),
    files: z.array(z.string().min(1)).default([]).describe("What the commands need, such as their scripts"),
    environment: z
      .record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number(), z.boolean()]))
      .default({})
      .describe("Variables for both commands. They can be axes, or tuned"),
  }),
  reads: ["segmentation"],
  resolve: (given, { locate }) => ({
    settings: { ...given, files: given.files.map((name) => locate(name, ["files"])) },
  }),
  plan(planner, { cell, data: corpus, settings: { train, translate, files, environment } }) {
    const languages = direction(cell.corpus);
    const { applied, source, target } = planSegmenters(planner, cell.segmentation, languages, { corpus });
    const variables = {
      ...mapValues(environment, String),
      SOURCE_LANGUAGE: languages.source,
      TARGET_LANGUAGE: languages.target,
    };
    const settingsOf = (seed: number) => (identify: Identify) => ({
      train,
      translate,
      files: files.map((path) => identify(path, ` ${basename(path)}`)),
      programs: identifyPrograms(planner, identify, train, translate),
      environment: { ...variables, SEED: String(seed) },
      applied,
    });
    return {
      steps: { sourceSegmenter: source, targetSegmenter: target },
      recipe: { ...settingsOf(0)((path) => planner.hashes.get(path) ?? ""), corpus, source, target },
      segmenter: { key: target, applied: applied.target },
      train: (seed, label) => ({
        train: planner.add("trainToolkit", label, settingsOf(seed), { corpus, source, target }),
      }),
      prepare:
        ({ name: set, sources, spelling }) =>
        (model, { label }) => ({
          translate: planner.add("runToolkit", label, { set, spelling }, { sources, ...model }),
        }),
    };
  },
  async open({ store, run }) {
    const model = modelFolder(store, run);
    return (lines, runJob) => translateWithToolkit(model, lines, mkdtempSync(join(tmpdir(), "morphgrid-")), runJob);
  },
});
