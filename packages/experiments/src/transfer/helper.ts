import type { Languages } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { describeModel, TRANSLATORS, type TrainingJob } from "@morphgrid/trainer";
import type { Settings } from "../config/schema.ts";
import type { planSegmenters } from "../data/plan-segmenters.ts";
import type { Planner } from "../steps/planner.ts";

export function pairName({ source, target }: Languages): string {
  return `${source}→${target}`;
}

/** A model that only serves others. It has no tags and always the same seed, so that every run can share it. */
export function planHelper(
  planner: Planner,
  label: string,
  corpus: Key<"data" | "mix">,
  { applied, source, target }: ReturnType<typeof planSegmenters<"source" | "target">>,
  { model, training }: Pick<Settings, "model" | "training">,
): Key<"train"> {
  const encode = planner.add("encode", label, applied, { corpus, source, target });
  const job: TrainingJob = { ...describeModel(model, TRANSLATORS.subwords), training, metric: "chrf++", seed: 1 };
  return planner.add("train", label, job, { encode });
}
