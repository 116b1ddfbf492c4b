import { sum } from "@morphgrid/common";
import { markPieces } from "../marks.ts";
import type { Segmenter, WordCounts } from "../segmenter.ts";
import { recount } from "../words.ts";

/** A piece seen less often than this is rare. */
export const RARE_BELOW = 5;

/** How often each piece occurs. As in a translator's vocabulary, `ev@@` and `ev` are two. */
export function countPieces(segmenter: Pick<Segmenter, "split">, counts: WordCounts): Map<string, number> {
  return recount(counts, (word) => markPieces(segmenter.split(word)));
}

/** In nats. */
export function entropy(counts: WordCounts): number {
  const total = sum(counts.values());
  return sum(Array.from(counts.values(), (count) => (count / total) * Math.log(total / count)));
}

export interface PieceStatistics {
  vocabulary: number;
  piecesPerWord: number;
  /** The share of the vocabulary that is rare. */
  rareShare: number;
  /** In bits a piece. */
  entropy: number;
}

export async function pieceStatistics(segmenter: Segmenter, counts: WordCounts): Promise<PieceStatistics> {
  await segmenter.prepare?.(counts.keys());
  const pieces = countPieces(segmenter, counts);
  return {
    vocabulary: pieces.size,
    piecesPerWord: sum(pieces.values()) / sum(counts.values()),
    rareShare: [...pieces.values()].filter((count) => count < RARE_BELOW).length / pieces.size,
    entropy: entropy(pieces) / Math.LN2,
  };
}
