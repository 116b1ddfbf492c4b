import { mapValues, plural } from "@morphgrid/common";
import type { Side } from "@morphgrid/corpora";
import type { TagType } from "@morphgrid/tagging";
import { encodeCorpus } from "@morphgrid/trainer";
import { readSegmenter } from "./segmenter.ts";
import type { TextKind } from "./step.ts";

/** How each side's segmenter is applied, and which tags it gets. */
export type EncodeSettings = Record<Side, Record<string, unknown>> & {
  tags?: Partial<Record<Side, { type: TagType; noise: number }>>;
  /** Whether the target side is lemmas. */
  lemmas?: true;
};

export const encode: TextKind<EncodeSettings> = {
  version: 2,
  changed: "training gets the dev references, to score itself",
  portable: false,
  runsIn: "thread",
  async perform({ step, inputs, out }) {
    const { tags, lemmas, ...applied } = step.settings;
    const sides = mapValues(applied, (settings, side) => ({
      model: readSegmenter(inputs[side], side),
      settings,
      annotation: inputs[`${side}Tags`],
      tags: tags?.[side],
      lemmas: side === "target" ? lemmas : undefined,
    }));
    const facts = await encodeCorpus(inputs.corpus, sides, out, inputs.original);
    return {
      facts,
      summary: `${plural(facts.vocabulary, "token")}, ${facts.piecesPerWord.target.toFixed(2)} a target word`,
    };
  },
};
