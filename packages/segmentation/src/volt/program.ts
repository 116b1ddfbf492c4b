import { BpeApplier } from "../bpe/apply.ts";
import { END_OF_WORD, type Merge } from "../bpe/symbols.ts";
import { markPieces } from "../marks.ts";
import type { WordCounts } from "../segmenter.ts";
import { PieceIndex } from "../trie.ts";
import { recount } from "../words.ts";
import type { Search } from "./search.ts";
import { type Candidate, transport } from "./transport.ts";

const KEEP_THRESHOLD = 1e-5;

/** A merge's frequency is one more than that of all tokens that contain it, once every merge is applied. */
function weighMerges(counts: WordCounts, merges: Merge[]): Candidate[] {
  const applier = new BpeApplier({ merges, separateEnd: false });
  const tokens = recount(counts, (word) =>
    markPieces(applier.split(word)).map((token, i, all) => (i === all.length - 1 ? token + END_OF_WORD : token)),
  );
  const texts = merges.map((merge) => merge.join(""));
  const index = new PieceIndex(texts);
  const contained = recount(tokens, (token) => {
    const found = new Set<string>();
    for (let start = 0; start < token.length; start++) index.match(token, start, (id) => found.add(texts[id]));
    return [...found];
  });
  return merges.map((merge, i) => ({ merge, frequency: 1 + (contained.get(texts[i]) ?? 0) }));
}

/** The search that VOLT's authors ran: the largest rise in a transport score wins, and starved merges go. */
export function programSearch(counts: WordCounts, merges: Merge[]): Search {
  const candidates = weighMerges(counts, merges);
  const characters = new Map(
    [...recount(counts, (word) => [...word])].filter(([character, count]) => count > 2 && character.trim() !== ""),
  );
  return {
    measure: (size) => ({ score: transport(characters, candidates.slice(0, size)).score }),
    gain: (point, previous) => point.score - previous.score,
    mergesFor(size) {
      const within = candidates.slice(0, size);
      const { peaks } = transport(characters, within);
      const fed = within.map(({ frequency }, j) => peaks[j] * candidates.length > KEEP_THRESHOLD * frequency);
      const needed = new Set(within.flatMap(({ merge }, j) => (fed[j] ? merge : [])));
      return within.map(({ merge }) => merge).filter((merge, j) => fed[j] || needed.has(merge.join("")));
    },
  };
}
