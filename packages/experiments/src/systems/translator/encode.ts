import { mapValues, plural } from "@morphgrid/common";
import type { Side } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import type { TagType } from "@morphgrid/tagging";
import { encodeCorpus } from "@morphgrid/trainer";
import { readSegmenter } from "../../data/segmenter.ts";
import type { CorpusKey, TextKind } from "../../steps/step.ts";

/** How each side's segmenter is applied, and which tags it gets. */
export type EncodeSettings = Record<Side, Record<string, unknown>> & {
  tags?: Partial<Record<Side, { type: TagType; noise: number }>>;
  /** Whether the target side is lemmas. */
  lemmas?: true;
};

interface EncodeInputs {
  corpus: CorpusKey;
  /** The corpus of whole words, if the other has stems or segments. */
  original?: Key<"corpus">;
  source: Key<"segmenter">;
  target: Key<"segmenter">;
  sourceTags?: Key<"annotate">;
  targetTags?: Key<"annotate">;
}

export const encode: TextKind<EncodeSettings, EncodeInputs> = {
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
