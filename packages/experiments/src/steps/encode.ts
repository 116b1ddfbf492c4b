import { mapValues, plural } from "@morphgrid/common";
import type { Side } from "@morphgrid/corpora";
import { encodeCorpus } from "@morphgrid/trainer";
import { readSegmenter } from "./segmenter.ts";
import type { TextKind } from "./step.ts";

/** Its settings are how each side's segmenter is applied. */
export const encode: TextKind<Record<Side, Record<string, unknown>>> = {
  version: 1,
  portable: false,
  runsIn: "thread",
  async perform({ step, inputs, out }) {
    const segmenters = mapValues(step.settings, (settings, side) => ({
      model: readSegmenter(inputs[side], side),
      settings,
    }));
    const facts = await encodeCorpus(inputs.corpus, segmenters, out);
    return {
      facts,
      summary: `${plural(facts.vocabulary, "token")}, ${facts.piecesPerWord.target.toFixed(2)} a target word`,
    };
  },
};
