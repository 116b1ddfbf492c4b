import { z } from "zod";
import { shortfallOf } from "../facts.ts";
import { defineMethod, type Learned } from "../segmenter.ts";
import { formatPieces, looksLikePieces, type Piece, parsePieces, unigramSegmenter } from "./model.ts";
import { trainUnigram } from "./train.ts";

export function describePieces(pieces: readonly Piece[], asked: number): Learned {
  const excess =
    pieces.length > asked ? `no fewer than its ${pieces.length.toLocaleString("en")} characters` : undefined;
  return {
    model: formatPieces(pieces),
    facts: { pieces: pieces.length },
    shortfall: excess ?? shortfallOf(pieces.length, asked, "pieces"),
  };
}

export const unigram = defineMethod({
  description: "a unigram language model of pieces, as in SentencePiece",
  learnSettings: z.object({ pieces: z.int().positive().default(2000).describe("Pieces to keep, characters included") }),
  applySettings: z.object({
    alpha: z
      .number()
      .min(0)
      .max(100)
      .optional()
      .describe("Draw a unigram model's segmentations by probability to this power"),
  }),
  learn: ({ counts }, { pieces }) => describePieces(trainUnigram(counts, pieces), pieces),
  reader: {
    recognises: looksLikePieces,
    load: (lines, { alpha }, { name }) => unigramSegmenter(parsePieces(lines, name), alpha),
  },
});
