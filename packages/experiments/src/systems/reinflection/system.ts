import { describeModel, WORD_MODELS } from "@morphgrid/trainer";
import type { ReinflectionCell } from "../../config/reinflection.ts";
import { planExamples, planExcerpt } from "../../data/plan.ts";
import { defineSystem, type SystemInputs } from "../system.ts";
import { inflect } from "./inflect.ts";
import { spell } from "./spell.ts";

/** Models of single words. Their steps have the roles of translation's. */
export const reinflection = defineSystem({
  kinds: { spell, inflect },
  reads: ["model", "training", "decoding"],
  plan(planner, { cell, name, data }: SystemInputs<ReinflectionCell>) {
    const { model, training, decoding } = cell.settings;
    const pool = cell.corpus.unlabelled ? planExamples(planner, "without labels", cell.corpus) : undefined;
    const unlabelled = pool && planExcerpt(planner, "data", "without labels", pool, /^unlabelled\./);
    const encode = planner.add(
      "spell",
      name,
      { unlabelled: Number(model.unlabelled ?? 0) },
      { corpus: data, unlabelled },
    );
    const kind = WORD_MODELS[model.kind];
    const job = { task: "trainInflector", ...describeModel(model, kind), training };
    return {
      steps: { pool, unlabelled, encode },
      recipe: { encode, ...job, decoding },
      pausable: training.schedule !== "linear",
      train: (seed, label, pause) => ({ train: planner.add("train", label, { ...job, seed, pause }, { encode }) }),
      prepare:
        ({ name: set, testset }) =>
        ({ train }, { label }) => ({
          translate: planner.add(
            "inflect",
            label,
            { set, decoding, outputs: kind.outputs(model) },
            { corpus: data, testset, train },
          ),
        }),
    };
  },
});
