import { mapValues, plural } from "@morphgrid/common";
import type { Side } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import type { TagType } from "@morphgrid/tagging";
import { encodeCorpus } from "@morphgrid/trainer";
import { readSegmenter } from "../../data/segmenter.ts";
import type { CorpusKey, TagsKey, TextKind } from "../../steps/step.ts";

/** How each side's segmenter is applied, and which tags it gets. */
export type EncodeSettings = Record<Side, Record<string, unknown>> & {
  tags?: Partial<Record<Side, { type: TagType; noise: number }>>;
  /** Whether the target side is lemmas. */
  lemmas?: true;
};

interface EncodeInputs {
  corpus: CorpusKey;
  /** The corpus of whole words, if the other has stems or segments. */
  original?: Key<"data" | "mix">;
  source: Key<"segmenter">;
  target: Key<"segmenter">;
  sourceTags?: TagsKey;
  targetTags?: TagsKey;
}

export const encode: TextKind<EncodeSettings, EncodeInputs> = {
  version: 4,
  changed: "words follow Unicode's rules, and every character that training has is in the vocabulary",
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
