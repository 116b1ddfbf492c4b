import { sum } from "@morphgrid/common";
import type { WordCounts } from "../segmenter.ts";
import { inParts, nextCharacter, recount } from "../words.ts";
import { bestPath, LONGEST_TRAINING_TEXT, latticeOf, posteriors } from "./lattice.ts";
import { indexPieces, type Piece, WORD_START } from "./model.ts";
import { seedPieces } from "./seeds.ts";

const EM_STEPS = 2;
const SHRINK = 0.75;
/** Pruning stops this far above the size asked for, and the least likely pieces go last. */
const HEADROOM = 1.1;
const MIN_EXPECTED = 0.5;

export function isCharacter({ text }: Piece): boolean {
  return nextCharacter(text, 0) === text.length;
}

/** The texts whose lattices stand for a word in training. */
export function trainingTexts(word: string): string[] {
  return inParts(WORD_START + word, LONGEST_TRAINING_TEXT);
}

/** The characters, which always stay, and the most useful other pieces up to `size`. */
export function keepBest(pieces: readonly Piece[], size: number, useOf: (piece: Piece, id: number) => number): Piece[] {
  const characters = pieces.filter(isCharacter);
  const others = pieces.flatMap((piece, id) => (isCharacter(piece) ? [] : [{ piece, use: useOf(piece, id) }]));
  const best = others.filter(({ use }) => use > -Infinity).sort((a, b) => b.use - a.use);
  return [...characters, ...best.slice(0, Math.max(0, size - characters.length)).map(({ piece }) => piece)];
}

function digamma(value: number): number {
  let [x, result] = [value, 0];
  for (; x < 7; x++) result -= 1 / x;
  const square = 1 / (x * x);
  return result + Math.log(x) - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252));
}

/** One step of EM. Digamma in place of the logarithm is variational Bayes, which starves rare pieces. */
function reestimate(pieces: readonly Piece[], texts: WordCounts): Piece[] {
  const index = indexPieces(pieces);
  const chances = Float64Array.from(pieces, ({ score }) => Math.exp(score));
  const expected = new Float64Array(pieces.length);
  for (const [text, count] of texts) {
    posteriors(latticeOf(text, index), chances, (piece, posterior) => {
      expected[piece] += count * posterior;
    });
  }
  const total = digamma(sum(expected));
  return pieces.flatMap((piece, id) =>
    expected[id] >= MIN_EXPECTED || isCharacter(piece)
      ? [{ text: piece.text, score: digamma(Math.max(expected[id], MIN_EXPECTED)) - total }]
      : [],
  );
}

/** Drops the pieces whose loss would cost the least likelihood, were each replaced by its own best segmentation. */
function prune(pieces: readonly Piece[], texts: WordCounts, size: number): Piece[] {
  const index = indexPieces(pieces);
  const uses = new Float64Array(pieces.length);
  for (const [text, count] of texts) {
    for (const { piece } of bestPath(latticeOf(text, index), (id) => pieces[id].score)) uses[piece] += count;
  }
  const total = sum(uses);
  return keepBest(pieces, size, ({ text }, id) => {
    const count = uses[id];
    if (count === 0) return -Infinity;
    const parts = bestPath(latticeOf(text, index), (other) => (other === id ? -Infinity : pieces[other].score));
    const totalWithout = total + count * (parts.length - 1);
    return (
      count * (Math.log(count / total) - sum(parts.map(({ piece }) => Math.log((uses[piece] + count) / totalWithout))))
    );
  });
}

/** Learns at most `size` pieces, or all the characters if those are more. */
export function trainUnigram(counts: WordCounts, size: number): Piece[] {
  const texts = recount(counts, trainingTexts);
  let pieces = seedPieces(texts);
  const goal = Math.max(Math.floor(size * HEADROOM), pieces.filter(isCharacter).length);
  while (true) {
    for (let step = 0; step < EM_STEPS; step++) pieces = reestimate(pieces, texts);
    if (pieces.length <= goal) return keepBest(pieces, size, ({ score }) => score);
    pieces = prune(pieces, texts, Math.max(goal, Math.floor(pieces.length * SHRINK)));
  }
}
