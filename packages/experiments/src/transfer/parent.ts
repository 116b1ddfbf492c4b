import { type CorpusSettings, direction, mapFiles, setNames } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { trainingSchema } from "@morphgrid/trainer";
import type { ParentSettings } from "../config/more-data.ts";
import { planExcerpt } from "../data/plan.ts";
import { planSegmenters } from "../data/plan-segmenters.ts";
import type { Planner } from "../steps/planner.ts";
import type { SystemInputs } from "../systems/system.ts";
import { pairName, planHelper } from "./helper.ts";

/** Plans the model that a cell starts from. With a joint vocabulary, `both` is the text that the child's segmenter must learn from too. */
export function planParent(
  planner: Planner,
  { cell, name, corpus: child, data: childData }: SystemInputs,
  { corpus: settings, vocabulary, maxEpochs }: ParentSettings,
): { parent: Key<"train">; parentCorpus: Key<"corpus">; both?: Key<"mix"> } {
  const languages = direction(settings);
  const label = `${pairName(languages)} for a parent`;
  const parentCorpus = planner.add(
    "corpus",
    label,
    (identify) => mapFiles(settings, (path) => identify(path)) as CorpusSettings,
    {},
  );
  const screened = planner.add("screen", label, { sets: setNames(cell.corpus) }, { from: parentCorpus, child });
  const data = planExcerpt(planner, "data", label, screened, /./);
  const both =
    vocabulary === "joint" ? planner.add("mix", label, { how: "joined" }, { from: childData, other: data }) : undefined;
  const segmenters = planSegmenters(planner, cell.segmentation, direction(cell.corpus), { corpus: both ?? data });
  // It must have the child's shape, even where that is tuned.
  const {
    model: { dropout, wordDropout },
    training,
  } = cell.untuned ?? cell.settings;
  const recipe = {
    model: { ...cell.settings.model, dropout, wordDropout },
    training: maxEpochs ? trainingSchema.parse({ ...training, tolerance: undefined, maxEpochs }) : training,
  };
  return { parent: planHelper(planner, `the parent of ${name}`, data, segmenters, recipe), parentCorpus, both };
}
