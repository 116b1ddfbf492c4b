import { mean } from "@morphgrid/common";
import { BpeApplier } from "../bpe/apply.ts";
import type { Merge } from "../bpe/symbols.ts";
import { countPieces, entropy } from "../evaluation/statistics.ts";
import type { WordCounts } from "../segmenter.ts";
import type { Search } from "./search.ts";

/** The entropy of the pieces in nats, over the mean length of the vocabulary's pieces without their marks. */
export function entropyPerCharacter(pieces: WordCounts): number {
  return entropy(pieces) / mean(Array.from(pieces.keys(), (piece) => [...piece.replace(/@@$/, "")].length));
}

/** The search that VOLT's paper describes: the largest marginal utility, the fall in entropy for each added piece. */
export function paperSearch(counts: WordCounts, merges: Merge[]): Search {
  return {
    measure(size) {
      const pieces = countPieces(new BpeApplier({ merges: merges.slice(0, size), separateEnd: false }), counts);
      return { score: entropyPerCharacter(pieces), vocabulary: pieces.size };
    },
    // Late merges can use up more pieces than they make, and then there is nothing to divide by.
    gain: (point, previous) =>
      point.vocabulary > previous.vocabulary
        ? (previous.score - point.score) / (point.vocabulary - previous.vocabulary)
        : 0,
    mergesFor: (size) => merges.slice(0, size),
  };
}
