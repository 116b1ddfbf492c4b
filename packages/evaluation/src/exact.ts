import { percent } from "@morphgrid/common";
import type { Metric } from "./metric.ts";

export const accuracy: Metric = {
  label: "Accuracy",
  count: (hypothesis, references) => [Number(references.includes(hypothesis)), 1],
  score: (totals) => percent(totals[0], totals[1]),
  signature: () => "match:exact",
};

/** Over the attributes of all words together. The counts are those in both sets, in the output and in the reference. */
function overSets(label: string, score: Metric["score"]): Metric {
  return {
    label,
    score,
    signature: () => "average:micro",
    count(hypothesis, [reference]) {
      const [found, wanted] = [hypothesis, reference].map((text) => new Set(text.match(/\S+/g)));
      return [[...found].filter((attribute) => wanted.has(attribute)).length, found.size, wanted.size];
    },
  };
}

export const precision = overSets("Precision", (totals) => percent(totals[0], totals[1]));
export const recall = overSets("Recall", (totals) => percent(totals[0], totals[2]));
export const f1 = overSets("F1", (totals) => percent(2 * totals[0], totals[1] + totals[2]));
