import { lowercase, Symbols, sum } from "@morphgrid/common";
import type { SentencePair, WordCounts } from "../segmenter.ts";
import { type Lattice, latticeOf, posteriors } from "../unigram/lattice.ts";
import { indexPieces, type Piece } from "../unigram/model.ts";
import { seedPieces } from "../unigram/seeds.ts";
import { isCharacter, keepBest, trainingTexts } from "../unigram/train.ts";
import { recount } from "../words.ts";
import { FAINT, TranslationTable } from "./table.ts";

/*
 * A target word is a sequence of pieces, and each piece comes from one source word, or from none,
 * as in IBM Model 1. EM sums over segmentations and alignments at once. It starts from many
 * frequent substrings, and drops the pieces that help least in explaining the target from the source.
 */

const START_FACTOR = 8;
const SHRINK = 0.75;
/** Alignments get this many steps to settle before any piece goes. */
const FIRST_STEPS = 4;
const MIN_EXPECTED = 0.1;

interface Sentence {
  /** Source word ids. 0, the empty word, is in every sentence. */
  sources: number[];
  /** Ids of training texts. */
  targets: number[];
}

interface Model {
  pieces: Piece[];
  table: TranslationTable;
}

interface Expectations {
  counts: Float64Array;
  /** For each piece, the log-likelihood that would be lost without it. */
  losses: Float64Array;
  links: TranslationTable;
}

class Bitext {
  readonly sources = new Symbols();
  readonly texts = new Symbols();
  readonly sentences: Sentence[];

  constructor(pairs: readonly SentencePair[]) {
    const empty = this.sources.id("");
    this.sentences = pairs.map(([source, target]) => ({
      sources: [empty, ...source.map((word) => this.sources.id(lowercase(word, "und")))],
      targets: target.flatMap(trainingTexts).map((text) => this.texts.id(text)),
    }));
  }
}

function expect({ pieces, table }: Model, bitext: Bitext): Expectations {
  const index = indexPieces(pieces);
  const lattices = bitext.texts.texts.map((text) => latticeOf(text, index));
  const priors = Float64Array.from(pieces, ({ score }) => Math.exp(score));
  const [counts, losses, chances] = [0, 1, 2].map(() => new Float64Array(pieces.length));
  const links = new TranslationTable(bitext.sources.texts.length);
  /** The sentence for which each piece's entry in `chances` was computed. */
  const computedFor = new Int32Array(pieces.length).fill(-1);

  function weigh(lattice: Lattice, sources: readonly number[], sentence: number): void {
    for (const { piece } of lattice.edges) {
      if (computedFor[piece] === sentence) continue;
      let total = 0;
      for (const word of sources) total += table.chance(word, piece, priors[piece]);
      chances[piece] = total / sources.length;
      computedFor[piece] = sentence;
    }
  }

  for (const [sentence, { sources, targets }] of bitext.sentences.entries()) {
    const collect = (piece: number, posterior: number): void => {
      counts[piece] += posterior;
      losses[piece] -= Math.log(Math.max(1 - posterior, 1e-15));
      if (posterior < FAINT) return;
      const share = posterior / (chances[piece] * sources.length);
      for (const word of sources) links.add(word, piece, share * table.chance(word, piece, priors[piece]));
    };
    for (const text of targets) {
      weigh(lattices[text], sources, sentence);
      posteriors(lattices[text], chances, collect);
    }
  }
  return { counts, losses, links };
}

/** One step of EM, which keeps at most `size` pieces. */
function improve(model: Model, bitext: Bitext, size = model.pieces.length): Model {
  const { counts, losses, links } = expect(model, bitext);
  const total = sum(counts);
  const scored = model.pieces.map(({ text }, id) => ({
    text,
    score: Math.log(Math.max(counts[id], MIN_EXPECTED) / total),
  }));
  const pieces = keepBest(scored, size, (_, id) => losses[id]);
  const ids = new Map(pieces.map((piece, id) => [piece, id]));
  return { pieces, table: links.normalised(Int32Array.from(scored, (piece) => ids.get(piece) ?? -1)) };
}

/** The scores of the result are the pieces' shares over all alignments, so using them needs no source. */
export function trainAligned(counts: WordCounts, pairs: readonly SentencePair[], size: number): Piece[] {
  const bitext = new Bitext(pairs);
  const all = seedPieces(recount(counts, trainingTexts));
  const seeds = keepBest(all, START_FACTOR * size, ({ score }) => score);
  const goal = Math.max(size, seeds.filter(isCharacter).length);
  let model: Model = { pieces: seeds, table: new TranslationTable(bitext.sources.texts.length) };
  for (let step = 0; step < FIRST_STEPS; step++) model = improve(model, bitext);
  while (model.pieces.length > goal) {
    model = improve(model, bitext, Math.max(goal, Math.floor(model.pieces.length * SHRINK)));
    model = improve(model, bitext);
  }
  return model.pieces;
}
