import type { WordCounts } from "../segmenter.ts";
import { END_OF_WORD, type Merge } from "./symbols.ts";

/** Undoes merges until every piece of a word is frequent enough, or is one character. */
export function rarePieceSplitter(
  merges: readonly Merge[],
  pieceCounts: WordCounts,
  threshold: number,
): (pieces: readonly string[]) => string[] {
  // Of two merges that make the same piece, the earlier counts.
  const origins = new Map(merges.toReversed().map((merge) => [merge.join(""), merge]));
  return (pieces) => {
    const result: string[] = [];
    const pending = pieces.toReversed();
    for (let piece = pending.pop(); piece !== undefined; piece = pending.pop()) {
      const last = pending.length === 0;
      const frequent = (pieceCounts.get(last ? piece : `${piece}@@`) ?? -1) >= threshold;
      const left = frequent ? undefined : origins.get(last ? piece + END_OF_WORD : piece)?.[0];
      if (left === undefined || left.length >= piece.length) result.push(piece);
      else pending.push(piece.slice(left.length), left);
    }
    return result;
  };
}
