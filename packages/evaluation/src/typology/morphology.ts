import { UNKNOWN_WORD } from "@morphgrid/tagging";
import type { Yardsticks } from "../analysis/analyse.ts";
import { endingFinder, type FusionRules } from "./fusion.ts";
import { countMorphemes } from "./synthesis.ts";

/** A piece such as the apostrophe of Tom'a is no morpheme. */
const SPOKEN = /[\p{L}\p{M}\p{N}]/u;

/** How to measure a word. Its morphemes are a segmenter's pieces or, without a segmenter, an estimate from its tags. */
export function morphologyOf(
  segmenter?: { split(word: string): string[] },
  rules?: FusionRules,
): Pick<Yardsticks, "morphemes" | "fusion"> {
  const endingOf = rules && endingFinder(rules);
  return {
    morphemes({ written, analysis }) {
      if (segmenter) return Math.max(1, segmenter.split(written).filter((piece) => SPOKEN.test(piece)).length);
      return analysis && analysis.upos !== UNKNOWN_WORD ? countMorphemes(analysis) : undefined;
    },
    fusion: ({ analysis }) => analysis && endingOf?.(analysis)?.fusion,
  };
}
