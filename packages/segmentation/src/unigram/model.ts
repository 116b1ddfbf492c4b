import { InputError, joinLines } from "@morphgrid/common";
import type { Segmenter } from "../segmenter.ts";
import { PieceIndex } from "../trie.ts";
import { cutAt } from "../words.ts";
import { bestPath, type Edge, latticeOf, randomPath, UNKNOWN } from "./lattice.ts";

/* A model is a SentencePiece vocabulary file: each piece, a tab and its log-probability. */

/** Stands before each word, so that word-initial pieces are pieces of their own. */
export const WORD_START = "▁";
const CONTROL_PIECES = ["<unk>", "<s>", "</s>", "<pad>"];
/** How much less likely than the rarest piece an unknown character is, as in SentencePiece. */
const UNKNOWN_PENALTY = 10;

export interface Piece {
  text: string;
  /** Its log-probability. */
  score: number;
}

export function indexPieces(pieces: readonly Piece[]): PieceIndex {
  return new PieceIndex(pieces.map(({ text }) => text));
}

export function formatPieces(pieces: readonly Piece[]): string {
  const sorted = pieces.toSorted((a, b) => b.score - a.score || (a.text < b.text ? -1 : 1));
  return joinLines(["<unk>\t0", ...sorted.map(({ text, score }) => `${text}\t${Number(score.toPrecision(7))}`)]);
}

export function looksLikePieces([first = ""]: readonly string[]): boolean {
  return CONTROL_PIECES.some((text) => first === `${text}\t0`);
}

export function parsePieces(lines: readonly string[], name: string): Piece[] {
  const pieces = lines.flatMap((line, i): Piece[] => {
    if (line === "") return [];
    const [, text, score] = /^(.+)\t(-?\d[\d.e+-]*)$/s.exec(line) ?? [];
    if (!Number.isFinite(Number(score)))
      throw new InputError(`${name}:${i + 1}: expected a piece, a tab and its score.`);
    return CONTROL_PIECES.includes(text) ? [] : [{ text, score: Number(score) }];
  });
  if (pieces.length > 9 && pieces.every(({ score }) => Number.isInteger(score))) {
    throw new InputError(
      `${name}: these scores are the ranks of a SentencePiece BPE model, not those of a unigram one.`,
    );
  }
  return pieces;
}

/** With `alpha`, segmentations are drawn in proportion to their probability to that power. */
export function unigramSegmenter(pieces: readonly Piece[], alpha?: number): Segmenter {
  const index = indexPieces(pieces);
  const unknown = pieces.reduce((lowest, { score }) => Math.min(lowest, score), 0) - UNKNOWN_PENALTY;
  const scoreOf = (piece: number): number => (piece === UNKNOWN ? unknown : pieces[piece].score);
  const cut = (word: string, path: readonly Edge[]): string[] =>
    cutAt(
      word,
      path.map(({ end }) => end - WORD_START.length),
    );
  return {
    split: (word) => cut(word, bestPath(latticeOf(WORD_START + word, index), scoreOf)),
    asTokenizer: () => ({
      model: { type: "Unigram", unk_id: 0, vocab: [["<unk>", 0], ...pieces.map(({ text, score }) => [text, score])] },
      wordStart: WORD_START,
    }),
    sample:
      alpha === undefined
        ? undefined
        : (word, random) =>
            cut(
              word,
              randomPath(latticeOf(WORD_START + word, index), (piece) => alpha * scoreOf(piece), random),
            ),
  };
}
