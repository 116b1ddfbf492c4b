import type { Segmenter } from "../segmenter.ts";
import { cutsOf } from "../words.ts";
import type { GoldWords } from "./gold.ts";

export interface BoundaryScores {
  /** Null for a segmenter that cuts nothing. */
  precision: number | null;
  /** Null if the gold words have no cuts. */
  recall: number | null;
  f1: number;
}

/** Scores cuts, pooled over word types. Each word is held against the gold segmentation that it matches best. */
export async function boundaryScores(segmenter: Segmenter, gold: GoldWords): Promise<BoundaryScores> {
  await segmenter.prepare?.(gold.keys());
  let [right, made, wanted] = [0, 0, 0];
  for (const [word, alternatives] of gold) {
    const cuts = new Set(cutsOf(segmenter.split(word)));
    const matches = alternatives.map((morphs) => {
      const expected = cutsOf(morphs);
      const hits = expected.filter((cut) => cuts.has(cut)).length;
      return { hits, expected: expected.length, f1: f1(hits, cuts.size, expected.length) };
    });
    const [best] = matches.sort((a, b) => b.f1 - a.f1 || a.expected - b.expected);
    right += best.hits;
    made += cuts.size;
    wanted += best.expected;
  }
  return { precision: made ? right / made : null, recall: wanted ? right / wanted : null, f1: f1(right, made, wanted) };
}

function f1(right: number, made: number, wanted: number): number {
  return made + wanted === 0 ? 1 : (2 * right) / (made + wanted);
}
